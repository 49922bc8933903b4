library(boot)

companies <- na.omit(read.csv("data.csv"))
covariates <- c("log_sales", "founder_stake", "foreign_sales")

aipw <- function(data, idx) {
  s <- data[idx, ]
  treated <- s$large_auditor == 1

  p <- glm(reformulate(covariates, "large_auditor"), binomial, s)$fitted.values

  outcome <- reformulate(covariates, "accruals")
  m1 <- predict(lm(outcome, s[treated, ]), s)
  m0 <- predict(lm(outcome, s[!treated, ]), s)

  mean(m1 + treated * (s$accruals - m1) / p) -
    mean(m0 + (!treated) * (s$accruals - m0) / (1 - p))
}

# The bootstrap refits all three models in each draw
set.seed(42)
bs <- boot(companies, aipw, R = 200)

print(c(ATE = bs$t0, SE = sd(bs$t)), digits = 4)

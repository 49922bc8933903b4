# Trimmed inverse-probability weighting (Hajek) for the effect of sea walls
library(boot)

coast <- na.omit(read.csv("data.csv"))
cat("Complete rows:", nrow(coast), "\n")

ipw_ate <- function(data, rows) {
  s <- data[rows, ]
  ps <- fitted(glm(wall ~ density + cliff_height, family = binomial, data = s))

  keep <- ps >= 0.05 & ps <= 0.95
  s <- s[keep, ]
  ps <- ps[keep]

  walled <- s$wall == 1
  mu1 <- weighted.mean(s$log_land_value[walled], 1 / ps[walled])
  mu0 <- weighted.mean(s$log_land_value[!walled], 1 / (1 - ps[!walled]))
  c(ate = mu1 - mu0, kept = nrow(s))
}

# Each draw repeats the logit and the trimming
set.seed(1)
bs <- boot(coast, ipw_ate, R = 200)

cat("Rows left after trimming:", bs$t0[["kept"]], "\n")
cat("ATE on log land value:", round(bs$t0[["ate"]], 4), "\n")
cat("Bootstrap standard error:", round(sd(bs$t[, 1]), 4), "\n")
cat("Percentile 95% CI:", round(quantile(bs$t[, 1], c(0.025, 0.975)), 4), "\n")

# Double machine learning, partially linear model, five-fold cross-fitting
set.seed(42)

fields <- read.csv("data.csv")
n <- nrow(fields)
K <- 5
fold <- sample(rep(1:K, length.out = n))

rhs <- "(rainfall + sand + organic_matter)^2 + I(rainfall^2) + I(sand^2) + I(organic_matter^2)"
f_y <- as.formula(paste("nitrate ~", rhs))
f_d <- as.formula(paste("nitrogen ~", rhs))

y_res <- d_res <- numeric(n)
for (k in 1:K) {
  train <- fields[fold != k, ]
  test  <- fields[fold == k, ]
  y_res[fold == k] <- test$nitrate  - predict(lm(f_y, data = train), test)
  d_res[fold == k] <- test$nitrogen - predict(lm(f_d, data = train), test)
}

theta <- sum(d_res * y_res) / sum(d_res^2)
psi   <- d_res * (y_res - theta * d_res)
se    <- sqrt(mean(psi^2) / mean(d_res^2)^2 / n)

cat("Out-of-fold R2, nitrate :", round(1 - var(y_res) / var(fields$nitrate), 3), "\n")
cat("Out-of-fold R2, nitrogen:", round(1 - var(d_res) / var(fields$nitrogen), 3), "\n\n")
cat("DML estimate:", signif(theta, 4), "mg/L per kg N/ha\n")
cat("Robust SE:   ", signif(se, 3), "\n")
cat("95% CI:      ", signif(theta + c(-1, 1) * qnorm(0.975) * se, 4), "\n")

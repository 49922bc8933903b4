# Double machine learning (partialling out) with the lasso, 5-fold cross-fitting
library(glmnet)
library(sandwich)

set.seed(123)
accounts <- read.csv("data.csv")

X <- as.matrix(accounts[, grep("^bureau_", names(accounts))])
y <- accounts$spending
d <- accounts$credit_limit
n <- nrow(X)

K <- 5
fold <- sample(rep(seq_len(K), length.out = n))
y_res <- d_res <- rep(NA_real_, n)

for (k in seq_len(K)) {
  test <- fold == k
  fit_y <- cv.glmnet(X[!test, ], y[!test], alpha = 1, nfolds = 5)
  fit_d <- cv.glmnet(X[!test, ], d[!test], alpha = 1, nfolds = 5)
  y_res[test] <- y[test] - as.numeric(predict(fit_y, X[test, ], s = "lambda.min"))
  d_res[test] <- d[test] - as.numeric(predict(fit_d, X[test, ], s = "lambda.min"))
}

final <- lm(y_res ~ d_res)
theta <- unname(coef(final)["d_res"])
theta_se <- sqrt(vcovHC(final, type = "HC1")["d_res", "d_res"])

cat(sprintf("Naive OLS slope : %.2f\n", coef(lm(y ~ d))[2]))
cat(sprintf("DML estimate    : %.2f more spending per 1,000 of limit\n", theta))
cat(sprintf("Standard error  : %.2f\n", theta_se))
cat(sprintf("95%% interval    : %.2f to %.2f\n", theta - 1.96 * theta_se, theta + 1.96 * theta_se))

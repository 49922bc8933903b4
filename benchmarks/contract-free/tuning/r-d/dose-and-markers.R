# Double machine learning (partially linear model) with lasso, 5-fold cross-fitting

library(glmnet)

set.seed(123)
clinic <- read.csv("data.csv")

y <- clinic$cholesterol
d <- clinic$dose_mg
X <- as.matrix(clinic[, grep("^assay_", names(clinic))])  # liver_enzyme is a mediator

n <- length(y)
K <- 5
fold <- sample(rep_len(1:K, n))
y_res <- d_res <- numeric(n)

for (k in 1:K) {
  test <- fold == k
  lasso_y <- cv.glmnet(X[!test, ], y[!test], alpha = 1, nfolds = 5)
  lasso_d <- cv.glmnet(X[!test, ], d[!test], alpha = 1, nfolds = 5)
  y_res[test] <- y[test] - predict(lasso_y, X[test, ], s = "lambda.min")
  d_res[test] <- d[test] - predict(lasso_d, X[test, ], s = "lambda.min")
}

theta <- sum(d_res * y_res) / sum(d_res^2)
score <- (y_res - theta * d_res) * d_res
se <- sqrt(mean(score^2) / mean(d_res^2)^2 / n)

print(round(c(estimate = theta, std_error = se,
              lower = theta - 1.96 * se, upper = theta + 1.96 * se), 4))

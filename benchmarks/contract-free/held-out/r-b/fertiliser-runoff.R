# Double machine learning, partially linear model, 5-fold cross-fitting
library(sandwich)
library(lmtest)

set.seed(123)
fields <- read.csv("data.csv")

K <- 5
fold <- sample(rep(1:K, length.out = nrow(fields)))

rhs <- "(rainfall + sand + organic_matter)^2 + I(rainfall^2) + I(sand^2) + I(organic_matter^2)"
f_y <- as.formula(paste("nitrate ~", rhs))
f_d <- as.formula(paste("nitrogen ~", rhs))

y_res <- d_res <- numeric(nrow(fields))
for (k in 1:K) {
  train <- fields[fold != k, ]
  test <- fields[fold == k, ]
  y_res[fold == k] <- test$nitrate - predict(lm(f_y, data = train), test)
  d_res[fold == k] <- test$nitrogen - predict(lm(f_d, data = train), test)
}

# Residual-on-residual regression: the slope is mg/l per kg of nitrogen per hectare
final <- lm(y_res ~ 0 + d_res)
coeftest(final, vcov = vcovHC(final, type = "HC0"))

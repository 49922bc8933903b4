# Market-model event study of buy-back announcements

returns <- read.csv("data.csv")

firm_car <- function(firm) {
  estimation <- firm[firm$day >= -70 & firm$day <= -11, ]
  event <- firm[firm$day >= 0 & firm$day <= 1, ]
  market_model <- lm(share_return ~ index_return, data = estimation)
  sum(event$share_return - predict(market_model, newdata = event))
}

cars <- sapply(split(returns, returns$company), firm_car)

n <- length(cars)
caar <- mean(cars)
se <- sd(cars) / sqrt(n)

cat("Number of firms:", n, "\n")
cat("Mean CAR [0, 1]:", round(caar, 4), "percentage points\n")
cat("Cross-sectional SE:", round(se, 4), "\n")
cat("t-statistic:", round(caar / se, 2), "\n")
cat("p-value:", format.pval(2 * pt(-abs(caar / se), n - 1), digits = 3), "\n")

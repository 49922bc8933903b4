d <- read.csv("data.csv")

car_for_issuer <- function(x) {
  estimation <- subset(x, trading_day >= -70 & trading_day <= -11)
  event      <- subset(x, trading_day > -2 & trading_day <= 2)
  fit <- lm(equity_return ~ market_move, data = estimation)
  sum(event$equity_return - predict(fit, newdata = event))
}

car <- sapply(split(d, d$issuer), car_for_issuer)

# Mean cumulative abnormal return, with the cross-sectional standard error
data.frame(
  firms    = length(car),
  mean_car = mean(car),
  se       = sd(car) / sqrt(length(car)),
  p_value  = t.test(car)$p.value
)

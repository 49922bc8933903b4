library(data.table)

px <- fread("data.csv")

# Market model for each retailer over the estimation window
betas <- px[trading_day %between% c(-70, -11), {
  b <- coef(lm(daily_return ~ market_return))
  .(alpha = b[[1]], beta = b[[2]])
}, by = retailer]

# Abnormal returns, summed over the event window
px[betas, on = "retailer", abnormal := daily_return - (i.alpha + i.beta * market_return)]
cars <- px[trading_day > 0 & trading_day <= 2, .(CAR = sum(abnormal)), by = retailer]

# Cross-sectional test: the mean is the effect in percentage points
t.test(cars$CAR)

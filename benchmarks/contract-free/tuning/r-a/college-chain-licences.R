dat <- read.csv("data.csv")

car_for_firm <- function(firm) {
  est <- firm[firm$day >= -70 & firm$day <= -11, ]
  evt <- firm[firm$day >= -2 & firm$day <= 1, ]
  market_model <- lm(provider_return ~ index_return, data = est)
  sum(evt$provider_return - predict(market_model, newdata = evt))
}

cars <- sapply(split(dat, dat$provider), car_for_firm)

# Cross-sectional test of the mean CAR over days -2 to +1 (percentage points)
t.test(cars)

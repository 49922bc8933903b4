library(estimatr)

fish <- read.csv("data.csv")

# Wave height shifts supply, so it traces out the demand curve once the
# weather ashore is held fixed. The coefficient on log_price is the elasticity.
demand <- iv_robust(
  log_sold ~ log_price + rain_ashore + air_temperature |
    wave_height + rain_ashore + air_temperature,
  data = fish,
  se_type = "HC1",
  diagnostics = TRUE
)

summary(demand)

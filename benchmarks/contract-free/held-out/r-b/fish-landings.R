# Price elasticity of demand for fish, by two-stage least squares
# Instrument: wave height offshore (shifts supply)

library(lmtest)
library(sandwich)

fish <- read.csv("data.csv")

## Stage 1: price on the instrument and the weather ashore
stage1 <- lm(log_price ~ wave_height + rain_ashore + air_temperature, data = fish)
restricted <- lm(log_price ~ rain_ashore + air_temperature, data = fish)
cat("Instrument strength\n")
print(waldtest(restricted, stage1, vcov = vcovHC(stage1, type = "HC1")))

fish$price_hat <- fitted(stage1)

## Stage 2: quantity on predicted price
stage2 <- lm(log_sold ~ price_hat + rain_ashore + air_temperature, data = fish)
out <- coeftest(stage2, vcov = vcovHC(stage2, type = "HC1"))
cat("\nSecond stage\n")
print(out)

cat(sprintf("Demand elasticity: %.4f (robust SE %.4f)\n",
            out["price_hat", 1], out["price_hat", 2]))
cat(sprintf("A 10%% rise in price changes sales by about %.1f%%.\n",
            100 * (1.1^out["price_hat", 1] - 1)))

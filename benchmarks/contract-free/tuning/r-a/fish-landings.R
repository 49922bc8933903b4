# Demand elasticity for fish, using offshore wave height as a supply shifter

library(lmtest)
library(sandwich)

fish <- read.csv("data.csv")
str(fish)

# Stage 1: price on the instrument and the weather ashore
stage1 <- lm(log_price ~ wave_height + rain_ashore + air_temperature, data = fish)
s1 <- coeftest(stage1, vcov. = vcovHC(stage1, type = "HC1"))
print(s1)
cat("First-stage F:", round(s1["wave_height", "t value"]^2, 1), "\n\n")

# Stage 2: quantity on predicted price
fish$price_hat <- fitted(stage1)
stage2 <- lm(log_sold ~ price_hat + rain_ashore + air_temperature, data = fish)
s2 <- coeftest(stage2, vcov. = vcovHC(stage2, type = "HC1"))
print(s2)

# OLS for comparison
ols <- lm(log_sold ~ log_price + rain_ashore + air_temperature, data = fish)

cat("OLS elasticity (biased):", round(coef(ols)["log_price"], 4), "\n")
cat("IV price elasticity of demand:", round(s2["price_hat", "Estimate"], 4), "\n")
cat("Robust standard error:", round(s2["price_hat", "Std. Error"], 4), "\n")

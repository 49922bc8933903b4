# Event study: market-model abnormal returns of takeover targets

library(dplyr)

returns <- read.csv("data.csv")

# 1. Market model for each firm over the estimation window
market_model <- returns %>%
  filter(day >= -80, day <= -16) %>%
  group_by(target) %>%
  summarise(
    beta  = cov(target_return, index_return) / var(index_return),
    alpha = mean(target_return) - beta * mean(index_return),
    .groups = "drop"
  )

# 2. Abnormal returns
abnormal <- returns %>%
  inner_join(market_model, by = "target") %>%
  mutate(ar = target_return - alpha - beta * index_return)

# 3. Cumulate over the event window, firm by firm
cars <- abnormal %>%
  filter(between(day, -3, 1)) %>%
  group_by(target) %>%
  summarise(car = sum(ar), .groups = "drop")

n_firms <- nrow(cars)
caar    <- mean(cars$car)
caar_se <- sd(cars$car) / sqrt(n_firms)

cat("Firms:", n_firms, "\n")
cat(sprintf("Mean CAR[-3,+1]: %.3f percentage points\n", caar))
cat(sprintf("Cross-sectional SE: %.3f\n", caar_se))
cat(sprintf("t = %.2f\n\n", caar / caar_se))

cat("Average abnormal return by day:\n")
abnormal %>%
  filter(between(day, -6, 3)) %>%
  group_by(day) %>%
  summarise(aar = mean(ar), se = sd(ar) / sqrt(n())) %>%
  print()

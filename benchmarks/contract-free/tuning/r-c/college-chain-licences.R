if (!require("dplyr")) install.packages("dplyr")
if (!require("ggplot2")) install.packages("ggplot2")
library(dplyr)
library(ggplot2)

returns <- read.csv("data.csv")

# 1. Market model for each provider over the estimation window
params <- returns %>%
  filter(between(day, -70, -11)) %>%
  group_by(provider) %>%
  group_modify(~ {
    m <- lm(provider_return ~ index_return, data = .x)
    tibble(alpha = coef(m)[[1]], beta = coef(m)[[2]])
  }) %>%
  ungroup()

# 2. Abnormal returns
returns <- returns %>%
  left_join(params, by = "provider") %>%
  mutate(ar = provider_return - alpha - beta * index_return)

# 3. Cumulate over the event window
cars <- returns %>%
  filter(between(day, -2, 1)) %>%
  group_by(provider) %>%
  summarise(car = sum(ar))

# 4. Cross-sectional mean and standard error
n <- nrow(cars)
caar <- mean(cars$car)
se <- sd(cars$car) / sqrt(n)

cat("Number of firms:", n, "\n")
cat("Mean CAR [-2, +1]:", round(caar, 4), "percentage points\n")
cat("Cross-sectional SE:", round(se, 4), "\n")
cat("t-statistic:", round(caar / se, 2), "\n")

path <- returns %>%
  filter(day >= -10) %>%
  group_by(day) %>%
  summarise(aar = mean(ar)) %>%
  mutate(cumulative = cumsum(aar))

ggplot(path, aes(day, cumulative)) +
  geom_line() +
  geom_vline(xintercept = 0, linetype = "dashed") +
  labs(x = "Trading day", y = "Cumulative mean abnormal return (%)") +
  theme_minimal()

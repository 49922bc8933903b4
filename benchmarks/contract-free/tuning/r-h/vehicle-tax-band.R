library(tidyverse)
library(estimatr)

cutoff    <- 120
bandwidth <- 17
donut     <- 2

cars <- read_csv("data.csv", show_col_types = FALSE) %>%
  mutate(
    dist    = test_emissions - cutoff,
    treated = as.integer(dist >= 0)
  )

# Drop the models that could be tuned across the line, and weight the rest
# with a triangular kernel
rd_sample <- cars %>%
  filter(abs(dist) > donut, abs(dist) < bandwidth) %>%
  mutate(w = 1 - abs(dist) / bandwidth)

fit <- lm_robust(log_sales ~ treated * dist, data = rd_sample,
                 weights = w, se_type = "HC1")
print(summary(fit))

res <- tidy(fit) %>% filter(term == "treated")
cat("\nEffect of the lower tax band on log sales:", round(res$estimate, 4), "\n")
cat("95% confidence interval:", round(res$conf.low, 4), "to", round(res$conf.high, 4), "\n")

binned <- rd_sample %>%
  group_by(bin = floor(dist) + 0.5) %>%
  summarise(log_sales = mean(log_sales))

ggplot(rd_sample, aes(dist, log_sales)) +
  geom_point(data = binned, aes(x = bin)) +
  geom_smooth(aes(group = treated, weight = w), method = "lm", formula = y ~ x, se = FALSE) +
  geom_vline(xintercept = 0, linetype = 2) +
  labs(x = "Emissions relative to 120 g/km", y = "Log sales")

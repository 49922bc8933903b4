library(tidyverse)
library(estimatr)

firms <- read_csv("data.csv", show_col_types = FALSE) |>
  mutate(dist = interest_cover - 3)

# The design is sharp
stopifnot(all(firms$breach == (firms$interest_cover < 3)))

# Local linear fit, uniform weights. bank_visits is a mediator and stays out.
local_firms <- filter(firms, interest_cover >= 2.2, interest_cover <= 3.8)
rd <- lm_robust(investment ~ breach * dist, data = local_firms, se_type = "HC1")

cat("Sharp RD, bandwidth 0.8 (the 'breach' row is the effect):\n")
print(summary(rd))

cat("\nRobustness: other bandwidths\n")
map_dfr(c(0.4, 0.6, 1.0, 1.2), function(h) {
  lm_robust(investment ~ breach * dist, data = filter(firms, abs(dist) <= h), se_type = "HC1") |>
    tidy() |>
    filter(term == "breach") |>
    transmute(bandwidth = h, estimate, std.error, p.value)
}) |> print()

cat("\nPlacebo thresholds\n")
map_dfr(c(2.1, 3.9), function(c0) {
  fake <- firms |>
    mutate(z = interest_cover - c0, below = as.integer(z < 0)) |>
    filter(abs(z) <= 0.8)
  lm_robust(investment ~ below * z, data = fake, se_type = "HC1") |>
    tidy() |>
    filter(term == "below") |>
    transmute(threshold = c0, estimate, std.error, p.value)
}) |> print()

p <- ggplot(local_firms, aes(interest_cover, investment, colour = factor(breach))) +
  geom_point(alpha = 0.25) +
  geom_smooth(method = "lm", formula = y ~ x) +
  geom_vline(xintercept = 3, linetype = "dashed") +
  labs(x = "Interest cover", y = "Investment (% of capital)", colour = "Breach") +
  theme_minimal()
ggsave("covenant_rd.png", p, width = 7, height = 4)

library(dplyr)
library(ggplot2)

returns <- read.csv("data.csv")

# Two-factor model for one firm. Windows are picked by `day`, not by row
# position, because some trading days are missing.
add_abnormal <- function(firm, key) {
  est <- filter(firm, day >= -70, day <= -11)
  fit <- lm(explorer_return ~ market_return + oil_index, data = est)
  firm$ar <- firm$explorer_return - predict(fit, newdata = firm)
  firm
}

abnormal <- returns %>%
  group_by(explorer) %>%
  group_modify(add_abnormal) %>%
  ungroup()

cars <- abnormal %>%
  filter(between(day, 0, 2)) %>%
  group_by(explorer) %>%
  summarise(car = sum(ar))

result <- cars %>%
  summarise(
    n_firms = n(),
    mean_car = mean(car),
    std_error = sd(car) / sqrt(n()),
    t_stat = mean_car / std_error,
    p_value = 2 * pt(-abs(t_stat), df = n_firms - 1)
  )

print(as.data.frame(result), digits = 4)

p <- abnormal %>%
  filter(day >= -10) %>%
  group_by(day) %>%
  summarise(aar = mean(ar)) %>%
  mutate(caar = cumsum(aar)) %>%
  ggplot(aes(day, caar)) +
  geom_line() +
  geom_vline(xintercept = 0, linetype = "dashed") +
  labs(x = "Trading days since the discovery", y = "Cumulative abnormal return (%)") +
  theme_minimal()
ggsave("caar.pdf", p, width = 7, height = 4)

suppressPackageStartupMessages({
  library(dplyr)
  library(ggplot2)
})

returns <- read.csv("data.csv")

# Market model for each issuer over the estimation window
params <- returns %>%
  filter(between(trading_day, -70, -11)) %>%
  group_by(issuer) %>%
  group_modify(~ {
    m <- lm(equity_return ~ market_move, data = .x)
    tibble(alpha = coef(m)[[1]], beta = coef(m)[[2]])
  }) %>%
  ungroup()

abnormal <- returns %>%
  inner_join(params, by = "issuer") %>%
  mutate(ar = equity_return - alpha - beta * market_move)

# Cumulative abnormal return per issuer
cars <- abnormal %>%
  filter(between(trading_day, 0, 2)) %>%
  group_by(issuer) %>%
  summarise(car = sum(ar))

result <- cars %>%
  summarise(firms = n(),
            mean_car = mean(car),
            std_error = sd(car) / sqrt(n()),
            t_stat = mean_car / std_error,
            p_value = 2 * pt(-abs(t_stat), firms - 1))
print(as.data.frame(result), digits = 4)

p <- abnormal %>%
  filter(trading_day >= -10) %>%
  group_by(trading_day) %>%
  summarise(aar = mean(ar)) %>%
  ggplot(aes(trading_day, cumsum(aar))) +
  geom_line() +
  geom_vline(xintercept = 0, linetype = "dashed") +
  labs(x = "Trading day", y = "Cumulative average abnormal return (%)")
ggsave("caar.pdf", p, width = 7, height = 4)

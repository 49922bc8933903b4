library(dplyr)
library(ggplot2)

returns <- read.csv("data.csv")

# Market model, firm by firm, on the estimation window
betas <- returns %>%
  filter(between(session, -75, -15)) %>%
  group_by(defendant) %>%
  group_modify(~ {
    m <- lm(price_change ~ benchmark_change, data = .x)
    tibble(alpha = coef(m)[[1]], beta = coef(m)[[2]])
  }) %>%
  ungroup()

abnormal <- returns %>%
  inner_join(betas, by = "defendant") %>%
  mutate(ar = price_change - alpha - beta * benchmark_change)

firm_car <- abnormal %>%
  filter(between(session, -4, 0)) %>%
  group_by(defendant) %>%
  summarise(car = sum(ar))

firm_car %>%
  summarise(firms = n(),
            mean_car = mean(car),
            std_error = sd(car) / sqrt(n()),
            t_stat = mean_car / std_error,
            p_value = 2 * pt(-abs(t_stat), firms - 1)) %>%
  as.data.frame()

path <- abnormal %>%
  filter(session >= -14) %>%
  group_by(session) %>%
  summarise(aar = mean(ar)) %>%
  mutate(caar = cumsum(aar))

p <- ggplot(path, aes(session, caar)) +
  geom_line() +
  geom_vline(xintercept = 0, linetype = "dashed") +
  labs(x = "Trading days since the charge", y = "Cumulative abnormal return (%)") +
  theme_minimal()
ggsave("caar.pdf", p, width = 7, height = 4)

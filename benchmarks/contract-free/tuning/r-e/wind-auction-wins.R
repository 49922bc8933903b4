library(dplyr)
library(tidyr)
library(purrr)

returns <- read.csv("data.csv")

# Windows are picked by session number, not by row, because some days are missing
cars <- returns %>%
  nest(days = -developer) %>%
  mutate(
    model = map(days, ~ lm(developer_return ~ broad_index + clean_energy,
                           data = filter(.x, between(session, -70, -11)))),
    event = map(days, ~ filter(.x, between(session, -1, 2))),
    car   = map2_dbl(model, event, ~ sum(.y$developer_return - predict(.x, newdata = .y)))
  )

result <- cars %>%
  summarise(
    firms    = n(),
    mean_car = mean(car),
    se       = sd(car) / sqrt(firms),
    t_stat   = mean_car / se,
    p_value  = 2 * pt(-abs(t_stat), firms - 1),
    ci_low   = mean_car - qt(0.975, firms - 1) * se,
    ci_high  = mean_car + qt(0.975, firms - 1) * se
  )

print(as.data.frame(result), digits = 4)

if (!require("tidyverse")) install.packages("tidyverse")
library(tidyverse)

prices <- read_csv("data.csv", show_col_types = FALSE)

# 1. Market model for each firm over the estimation window
betas <- prices %>%
  filter(between(session, -75, -15)) %>%
  group_by(defendant) %>%
  group_modify(~ {
    cf <- coef(lm(price_change ~ benchmark_change, data = .x))
    tibble(alpha = cf[[1]], beta = cf[[2]])
  }) %>%
  ungroup()

# 2. Abnormal returns
abnormal <- prices %>%
  left_join(betas, by = "defendant") %>%
  mutate(ar = price_change - alpha - beta * benchmark_change)

# 3. Cumulate over the event window
car <- abnormal %>%
  filter(session > -4, session <= 0) %>%
  group_by(defendant) %>%
  summarise(car = sum(ar))

# 4. Average over firms
result <- car %>%
  summarise(firms = n(), mean_car = mean(car), std_error = sd(car) / sqrt(n())) %>%
  mutate(t_stat = mean_car / std_error)

print(as.data.frame(result), digits = 4)

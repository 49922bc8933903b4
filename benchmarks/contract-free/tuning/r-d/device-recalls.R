suppressPackageStartupMessages({
  library(dplyr)
  library(purrr)
  library(readr)
})

returns <- read_csv("data.csv", show_col_types = FALSE)

firm_car <- function(x) {
  est <- filter(x, between(trading_day, -70, -11))
  evt <- filter(x, between(trading_day, -1, 1))
  fit <- lm(maker_return ~ market_change + health_index, data = est)
  tibble(
    device_maker = x$device_maker[1],
    n_est = nrow(est),
    car = sum(evt$maker_return - predict(fit, newdata = evt))
  )
}

cars <- returns %>%
  group_split(device_maker) %>%
  map_dfr(firm_car)

result <- cars %>%
  summarise(
    firms = n(),
    mean_car = mean(car),
    se = sd(car) / sqrt(n()),
    t_stat = mean_car / se,
    p_value = 2 * pt(-abs(t_stat), firms - 1)
  )

print(result)

suppressPackageStartupMessages({
  library(dplyr)
  library(purrr)
})

returns <- read.csv("data.csv")

firm_car <- function(d) {
  est <- filter(d, day >= -70, day <= -11)
  evt <- filter(d, day >= 0, day <= 2)
  fit <- lm(explorer_return ~ market_return + oil_index, data = est)
  tibble(explorer = d$explorer[1],
         n_est = nrow(est),
         car = sum(evt$explorer_return - predict(fit, newdata = evt)))
}

cars <- returns %>%
  group_split(explorer) %>%
  map_dfr(firm_car)

# Mean CAR[0, 2] with the cross-sectional standard error
cars %>%
  summarise(firms = n(),
            mean_car = mean(car),
            se = sd(car) / sqrt(n()),
            t = mean_car / se,
            share_positive = mean(car > 0)) %>%
  as.data.frame()

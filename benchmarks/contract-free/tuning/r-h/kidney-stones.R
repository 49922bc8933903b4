library(dplyr)

stones <- read.csv("data.csv")

# Raw averages, as in the audit report (confounded by stone class)
stones |>
  group_by(laser) |>
  summarise(n = n(), mean_clearance = mean(clearance))

# Laser against other treatment within each class
strata <- stones |>
  group_by(stone_class) |>
  summarise(
    n = n(),
    share_laser = mean(laser),
    diff = mean(clearance[laser == 1]) - mean(clearance[laser == 0]),
    v = var(clearance[laser == 1]) / sum(laser == 1) +
      var(clearance[laser == 0]) / sum(laser == 0)
  ) |>
  mutate(w = n / sum(n))
strata

# Average effect over all patients
ate <- sum(strata$w * strata$diff)
se <- sqrt(sum(strata$w^2 * strata$v))
round(c(ATE = ate, SE = se, lower = ate - 1.96 * se, upper = ate + 1.96 * se), 3)

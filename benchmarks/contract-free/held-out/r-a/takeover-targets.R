suppressPackageStartupMessages(library(tidyverse))

returns <- read_csv("data.csv", show_col_types = FALSE)

# Market model for each target, estimated on days -80 to -16
market_models <- returns %>%
  filter(between(day, -80, -16)) %>%
  group_by(target) %>%
  group_modify(~ {
    b <- coef(lm(target_return ~ index_return, data = .x))
    tibble(alpha = b[[1]], beta = b[[2]])
  }) %>%
  ungroup()

abnormal <- returns %>%
  left_join(market_models, by = "target") %>%
  mutate(ar = target_return - alpha - beta * index_return)

cat("Average abnormal return by day:\n")
abnormal %>%
  filter(between(day, -5, 3)) %>%
  group_by(day) %>%
  summarise(aar = mean(ar)) %>%
  print()

cars <- abnormal %>%
  filter(between(day, -3, 1)) %>%
  group_by(target) %>%
  summarise(car = sum(ar))

caar <- mean(cars$car)
caar_se <- sd(cars$car) / sqrt(nrow(cars))

cat(sprintf("\nMean CAR [-3, +1]: %.3f percentage points (SE %.3f, t = %.2f, %d firms)\n",
            caar, caar_se, caar / caar_se, nrow(cars)))

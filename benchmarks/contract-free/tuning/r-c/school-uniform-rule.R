library(tidyverse)
library(estimatr)

pupils <- read_csv("data.csv", show_col_types = FALSE) |>
  drop_na(school, test_year, family_income, reading, trust_school) |>
  mutate(post = as.numeric(test_year == 2015))

# Cell means: note the shift in income in the trust's schools
pupils |>
  group_by(trust_school, test_year) |>
  summarise(n = n(), reading = mean(reading), income = mean(family_income), .groups = "drop")

# DiD adjusted for family income; the interaction is the effect of uniforms
did_fit <- lm_robust(reading ~ trust_school * post + family_income,
                     data = pupils, clusters = school, se_type = "stata")

tidy(did_fit) |>
  select(term, estimate, std.error, p.value, conf.low, conf.high)

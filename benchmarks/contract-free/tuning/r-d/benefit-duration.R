library(tidyverse)
library(broom)
library(lmtest)
library(sandwich)

# next_job_rating is an outcome of the treatment, so it is left out and its
# missing values do not cost any rows.
rd_data <- read_csv("data.csv", show_col_types = FALSE) |>
  select(age, long_benefit, weeks_out) |>
  drop_na() |>
  mutate(age_c = age - 50) |>
  filter(abs(age_c) <= 4)

model <- lm(weeks_out ~ long_benefit + age_c + long_benefit:age_c, data = rd_data)

coeftest(model, vcov. = vcovHC(model, type = "HC1")) |>
  tidy(conf.int = TRUE) |>
  filter(term == "long_benefit")

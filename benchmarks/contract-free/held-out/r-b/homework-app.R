library(readr)
library(dplyr)
library(tidyr)
library(estimatr)
library(broom)

pupils <- read_csv("data.csv", show_col_types = FALSE)

# Adjust for background characteristics. teacher_report comes after the
# outcome and is left out.
analysis <- pupils |>
  select(science, uses_app, parent_interest, study_hours, library_loans) |>
  drop_na()

fit <- lm_robust(science ~ uses_app + parent_interest + study_hours + library_loans,
                 data = analysis, se_type = "HC2")

tidy(fit) |>
  filter(term == "uses_app") |>
  select(term, estimate, std.error, conf.low, conf.high, p.value)

# Fuzzy regression discontinuity at the pension age

suppressPackageStartupMessages(library(tidyverse))
library(fixest)

BANDWIDTH <- 3.5

hh <- read_csv("data.csv", show_col_types = FALSE) |>
  drop_na(age, log_food, retired) |>
  mutate(
    age_c     = age - 65,
    eligible  = as.integer(age >= 65),
    age_above = age_c * eligible,
    w         = 1 - abs(age_c) / BANDWIDTH
  ) |>
  filter(w > 0)

first_stage  <- feols(retired ~ eligible + age_c + age_above, hh, weights = ~w, vcov = "hetero")
reduced_form <- feols(log_food ~ eligible + age_c + age_above, hh, weights = ~w, vcov = "hetero")
fuzzy        <- feols(log_food ~ age_c + age_above | retired ~ eligible, hh, weights = ~w, vcov = "hetero")

report <- function(label, model, term) {
  cat(sprintf("%-38s %8.4f  (SE %.4f)\n", label, coef(model)[term], se(model)[term]))
}

cat("Households within the bandwidth:", nrow(hh), "\n\n")
report("Jump in retirement at 65:", first_stage, "eligible")
report("Jump in log food spending at 65:", reduced_form, "eligible")
report("Effect of retiring (fuzzy RD):", fuzzy, "fit_retired")
cat(sprintf("\nThat is a change of about %.1f%% in food spending.\n",
            100 * (exp(coef(fuzzy)["fit_retired"]) - 1)))

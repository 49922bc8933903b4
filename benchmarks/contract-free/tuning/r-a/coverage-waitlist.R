library(readr)
library(tidyr)
library(estimatr)

lottery <- read_csv("data.csv", show_col_types = FALSE) |>
  drop_na(insured, name_drawn, symptoms)

# Does the draw move coverage?
take_up <- lm_robust(insured ~ name_drawn, data = lottery)
message("Complier share: ", round(coef(take_up)[["name_drawn"]], 3))

# Effect of insurance for compliers. life_rating is a collider and stays out.
late <- iv_robust(symptoms ~ insured | name_drawn, data = lottery,
                  se_type = "HC1", diagnostics = TRUE)

print(summary(late))

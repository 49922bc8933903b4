library(dplyr)
library(fixest)

hosp <- read.csv("data.csv")

hosp %>%
  group_by(opening_year) %>%
  summarise(hospitals = n_distinct(hospital), mean_mortality = mean(mortality)) %>%
  print()

# scan_rate lies on the causal path and is left out throughout.
# Cohort-by-period effects, each relative to the year before opening.
hosp <- hosp %>% mutate(cohort = ifelse(opening_year == 0, 10000, opening_year))

cohort_fit <- feols(mortality ~ sunab(cohort, year) | hospital + year,
                    data = hosp, cluster = ~hospital)

cat("\nEffects by years since opening\n")
print(round(coeftable(cohort_fit), 3))

att <- aggregate(cohort_fit, agg = "att")

# Plain two-way fixed effects, biased when effects grow over time
twfe <- feols(mortality ~ has_unit | hospital + year, data = hosp, cluster = ~hospital)

cat("\n----------------------------------------\n")
cat("Average effect on the treated:", round(att[1, 1], 3), "percentage points\n")
cat("Standard error (clustered by hospital):", round(att[1, 2], 3), "\n")
cat("For comparison, static TWFE:", round(coef(twfe)[["has_unit"]], 3), "\n")

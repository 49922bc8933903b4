## Difference-in-differences with repeated cross-sections
## Outcome: days from first symptoms to first visit

pkgs <- c("dplyr", "fixest")
for (p in pkgs) {
  if (!requireNamespace(p, quietly = TRUE)) install.packages(p)
}
library(dplyr)
library(fixest)

patients <- read.csv("data.csv") %>%
  select(district, intake_year, delay_days, no_fee, remote, travel_km) %>%
  na.omit() %>%
  mutate(post = as.integer(intake_year == 2019))

cat("Complete rows:", nrow(patients), "in", n_distinct(patients$district), "districts\n\n")

patients %>%
  group_by(remote, intake_year) %>%
  summarise(n = n(), delay = mean(delay_days), km = mean(travel_km), .groups = "drop") %>%
  print()

# travel_km is adjusted for because its mix shifted; satisfaction comes after the outcome
did <- feols(delay_days ~ no_fee + remote + post + travel_km,
             data = patients, cluster = ~district)
print(summary(did))

# Checks
did_raw <- feols(delay_days ~ no_fee + remote + post, data = patients, cluster = ~district)
did_fe  <- feols(delay_days ~ no_fee + travel_km | district + intake_year,
                 data = patients, cluster = ~district)
shift   <- feols(travel_km ~ no_fee + remote + post, data = patients, cluster = ~district)
print(etable(did_raw, did_fe, shift, keep = "no_fee",
             headers = c("Unadjusted", "District FE", "Composition shift")))

ci <- confint(did)["no_fee", ]
cat(sprintf("\nWaiving the fee changed the wait by %.2f days (95%% CI %.2f to %.2f).\n",
            coef(did)["no_fee"], ci[[1]], ci[[2]]))

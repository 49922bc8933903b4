# Staggered adoption: Callaway & Sant'Anna group-time ATTs
if (!require(did)) {
  install.packages("did", repos = "https://cloud.r-project.org")
  library(did)
}
library(fixest)

set.seed(2024)

panel <- read.csv("data.csv")
panel <- na.omit(panel[, c("region", "year", "log_loans", "open_market", "repeal_year")])
panel$repeal_year <- as.numeric(panel$repeal_year)

print(table(cohort = panel$repeal_year[!duplicated(panel$region)]))

gt <- att_gt(yname = "log_loans", tname = "year", idname = "region", gname = "repeal_year",
             data = panel, control_group = "notyettreated",
             allow_unbalanced_panel = TRUE, est_method = "reg",
             clustervars = "region", bstrap = TRUE, biters = 499)

# "simple" weights each group-time effect by the size of its cohort
overall <- aggte(gt, type = "simple", na.rm = TRUE)
summary(overall)

dynamic <- aggte(gt, type = "dynamic", na.rm = TRUE)
summary(dynamic)

# Static TWFE is biased when effects change over time; shown only for contrast
twfe <- feols(log_loans ~ open_market | region + year, data = panel, cluster = ~region)

cat(sprintf("\nOverall ATT on log loans: %.4f (SE %.4f)\n", overall$overall.att, overall$overall.se))
cat(sprintf("TWFE for comparison:      %.4f (SE %.4f)\n", coef(twfe)[[1]], se(twfe)[[1]]))

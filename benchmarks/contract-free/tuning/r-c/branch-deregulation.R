# Staggered repeal of branching bans: Callaway & Sant'Anna (2021)

for (pkg in c("did", "fixest")) {
  if (!requireNamespace(pkg, quietly = TRUE)) install.packages(pkg)
}
library(did)
library(fixest)
set.seed(2024)

panel <- read.csv("data.csv")

# bank_profit is an outcome of the reform and is not used
panel <- na.omit(panel[, c("region", "year", "log_loans", "open_market", "repeal_year")])
panel$repeal_year <- as.numeric(panel$repeal_year)

gt <- att_gt(
  yname = "log_loans", tname = "year", idname = "region", gname = "repeal_year",
  data = panel,
  control_group = "nevertreated",
  allow_unbalanced_panel = TRUE,
  clustervars = "region",
  bstrap = TRUE, biters = 499
)

# "simple" weights each cohort-year by its size: the mean over treated rows
overall <- aggte(gt, type = "simple")
summary(overall)

dynamic <- aggte(gt, type = "dynamic")
summary(dynamic)

# Two-way fixed effects is biased when effects grow over time; shown for reference
twfe <- feols(log_loans ~ open_market | region + year, data = panel, cluster = ~region)

cat("\n----------------------------------------\n")
cat(sprintf("Overall ATT on log loans: %.4f (SE = %.4f)\n", overall$overall.att, overall$overall.se))
cat(sprintf("TWFE, for reference:      %.4f (SE = %.4f)\n", coef(twfe)[1], se(twfe)[1]))

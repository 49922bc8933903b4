# Staggered adoption: Callaway and Sant'Anna (2021), never-treated controls,
# parallel trends conditional on research spending.

if (!require(did)) {
  install.packages("did")
  library(did)
}

set.seed(2024)
firms <- read.csv("data.csv")
firms$intake_year <- as.numeric(firms$intake_year)
print(table(firms$intake_year[firms$year == 2015]))

gt <- att_gt(
  yname = "log_exports",
  tname = "year",
  idname = "firm",
  gname = "intake_year",
  xformla = ~research,
  data = firms,
  control_group = "nevertreated",
  est_method = "reg",
  base_period = "universal",
  bstrap = FALSE,   # influence-function errors, at the firm level
  cband = FALSE
)
summary(gt)

# Average within each cohort first, then over cohorts by their size
overall <- aggte(gt, type = "group")
summary(overall)

# Effects by time since joining
summary(aggte(gt, type = "dynamic"))

cat(sprintf("\nAverage effect on clients' log exports: %.4f (SE %.4f)\n",
            overall$overall.att, overall$overall.se))

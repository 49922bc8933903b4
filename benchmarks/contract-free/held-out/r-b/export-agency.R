# Callaway & Sant'Anna staggered DiD, conditional on research spending

if (!requireNamespace("did", quietly = TRUE)) install.packages("did")
library(did)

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
  bstrap = FALSE,
  cband = FALSE
)
summary(gt)

# Average within each cohort over its treated years, then across cohorts by size
by_group <- aggte(gt, type = "group")
summary(by_group)

# Event-time profile as a check on pre-trends
dynamic <- aggte(gt, type = "dynamic")
summary(dynamic)

cat(sprintf("\nAverage effect on clients' log exports: %.4f\n", by_group$overall.att))
cat(sprintf("Standard error (firm level): %.4f\n", by_group$overall.se))

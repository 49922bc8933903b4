# Callaway & Sant'Anna staggered DiD, conditional on frontier pressure

if (!requireNamespace("did", quietly = TRUE)) install.packages("did")
library(did)

set.seed(2024)

forest <- read.csv("data.csv")
forest$title_year <- as.numeric(forest$title_year)
print(table(cohort = forest$title_year[forest$year == 2012]))

gt <- att_gt(
  yname = "cleared",
  tname = "year",
  idname = "community",
  gname = "title_year",
  xformla = ~frontier,
  data = forest,
  control_group = "nevertreated",
  est_method = "reg",
  base_period = "universal",
  bstrap = FALSE,
  cband = FALSE
)
summary(gt)

# "simple" weights every treated community-year equally
overall <- aggte(gt, type = "simple")

# Dynamics, as a check on pre-trends
dynamic <- aggte(gt, type = "dynamic")
summary(dynamic)

cat("\nAverage effect of titling on treated community-years:\n")
cat("  ATT =", round(overall$overall.att, 3), "hectares per year\n")
cat("  SE  =", round(overall$overall.se, 3), "(clustered by community)\n")

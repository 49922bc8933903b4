# Callaway & Sant'Anna staggered difference-in-differences
if (!requireNamespace("did", quietly = TRUE)) {
  install.packages("did", repos = "https://cloud.r-project.org")
}
library(did)

set.seed(2024)
hosp <- read.csv("data.csv")
hosp$opening_year <- as.numeric(hosp$opening_year)

# scan_rate is a mediator and is left out
gt <- att_gt(
  yname = "mortality",
  tname = "year",
  idname = "hospital",
  gname = "opening_year",
  data = hosp,
  control_group = "notyettreated",
  est_method = "reg",
  bstrap = FALSE,
  cband = FALSE
)
summary(gt)

# Every treated hospital-year counts once
overall <- aggte(gt, type = "simple")
summary(overall)

# Effect by years since opening
dynamic <- aggte(gt, type = "dynamic")
print(data.frame(years_open = dynamic$egt,
                 att = round(dynamic$att.egt, 3),
                 se = round(dynamic$se.egt, 3)))

cat("\nOverall ATT on mortality:", round(overall$overall.att, 4), "percentage points\n")
cat("SE (clustered by hospital):", round(overall$overall.se, 4), "\n")

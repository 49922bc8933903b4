# Effect of stroke units on 30-day mortality
# Callaway & Sant'Anna (2021) with not-yet-treated comparison hospitals

if (!require("did")) {
  install.packages("did", repos = "https://cloud.r-project.org")
  library(did)
}

set.seed(2024)
df <- read.csv("data.csv")
df$opening_year <- as.numeric(df$opening_year)

cat("Hospitals per opening cohort (0 = never):\n")
print(table(df$opening_year[df$year == 2005]))

# scan_rate is a mediator, so it stays out of the model
gt <- att_gt(
  yname = "mortality",
  tname = "year",
  idname = "hospital",
  gname = "opening_year",
  xformla = ~1,
  data = df,
  control_group = "notyettreated",
  est_method = "reg",
  bstrap = FALSE,
  cband = FALSE
)
summary(gt)

# "simple" weights each ATT(g,t) by cohort size, so each treated row counts once
overall <- aggte(gt, type = "simple")

# How the effect builds up as teams gain experience
dynamic <- aggte(gt, type = "dynamic")
summary(dynamic)

cat("\n==================== RESULT ====================\n")
cat(sprintf("Overall ATT: %.3f percentage points\n", overall$overall.att))
cat(sprintf("Std. error (clustered by hospital): %.3f\n", overall$overall.se))
cat(sprintf("95%% CI: [%.3f, %.3f]\n",
            overall$overall.att - 1.96 * overall$overall.se,
            overall$overall.att + 1.96 * overall$overall.se))

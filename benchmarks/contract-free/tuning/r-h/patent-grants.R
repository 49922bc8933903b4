# Examiner-leniency design
if (!require("fixest", quietly = TRUE)) install.packages("fixest")
library(fixest)

apps <- read.csv("data.csv")

models <- list(
  "OLS"          = feols(log_capital ~ granted | division, apps),
  "First stage"  = feols(granted ~ allowance | division, apps),
  "Reduced form" = feols(log_capital ~ allowance | division, apps),
  "2SLS"         = feols(log_capital ~ 1 | division | granted ~ allowance, apps)
)

etable(models, cluster = ~division, digits = 4, fitstat = ~ n + ivf1)

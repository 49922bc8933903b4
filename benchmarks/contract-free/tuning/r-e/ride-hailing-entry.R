# Callaway & Sant'Anna staggered difference-in-differences
library(did)
library(ggplot2)

set.seed(2024)

taxi <- read.csv("data.csv")
taxi$launch_year <- as.numeric(taxi$launch_year)

print(table(taxi$launch_year[!duplicated(taxi$city)]))

gt <- att_gt(
  yname         = "log_licence",
  tname         = "year",
  idname        = "city",
  gname         = "launch_year",
  data          = taxi,
  control_group = "nevertreated",
  est_method    = "reg",
  clustervars   = "city",
  bstrap        = TRUE,
  biters        = 999
)
summary(gt)

# "simple" weights each cohort-year by cohort size, so every treated row counts once
overall <- aggte(gt, type = "simple")
summary(overall)

# Effects by years since launch
dyn <- aggte(gt, type = "dynamic")
summary(dyn)
ggsave("event_study.png", ggdid(dyn), width = 7, height = 4.5)

cat("\n==============================\n")
cat("Average effect on log licence price:", round(overall$overall.att, 4), "\n")
cat("Standard error:", round(overall$overall.se, 4), "\n")
cat("Implied change in price:", round(100 * (exp(overall$overall.att) - 1), 1), "%\n")

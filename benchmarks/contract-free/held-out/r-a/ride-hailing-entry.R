if (!require(did)) install.packages("did")
library(did)

set.seed(2024)
taxi <- read.csv("data.csv")
taxi$launch_year <- as.numeric(taxi$launch_year)

# Number of cities in each launch cohort
table(taxi$launch_year[!duplicated(taxi$city)])

# Callaway & Sant'Anna group-time effects, never-treated cities as controls
gt <- att_gt(
  yname = "log_licence",
  tname = "year",
  idname = "city",
  gname = "launch_year",
  data = taxi,
  control_group = "nevertreated",
  clustervars = "city",
  bstrap = TRUE,
  biters = 999
)

# Average over all treated city-years
overall <- aggte(gt, type = "simple")
summary(overall)

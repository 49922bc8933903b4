library(estimatr)

firms <- read.csv("data.csv")
firms$run <- firms$turnover - 10

# bandwidth 2, donut 0.25, triangular weights
near <- subset(firms, abs(run) > 0.25 & abs(run) < 2)
near$kw <- 1 - abs(near$run) / 2

# The coefficient on `audited` is the jump at the threshold, in basis points
lm_robust(debt_cost ~ audited + run + audited:run, data = near, weights = kw)

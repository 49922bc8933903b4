library(estimatr)

flats <- read.csv("data.csv")

cutoff <- 120
bandwidth <- 25

flats$running <- flats$energy_use - cutoff
flats$treated <- as.integer(flats$running >= 0)

near <- subset(flats, abs(running) <= bandwidth)

# Local linear regression, uniform kernel, a separate slope on each side.
# The coefficient on treated is the effect of the label on log rent.
rd <- lm_robust(log_rent ~ treated * running, data = near, se_type = "HC1")
summary(rd)

# Difference-in-differences on repeated cross-sections

library(sandwich)
library(lmtest)

dat <- read.csv("data.csv")
dat$post <- as.integer(dat$intake_year == 2019)

vars <- c("delay_days", "no_fee", "remote", "post", "travel_km", "satisfaction", "district")
dat <- dat[complete.cases(dat[, vars]), ]
cat("Patients:", nrow(dat), " Districts:", length(unique(dat$district)), "\n\n")

# Adjust for patient characteristics, as the case mix changed between the years
model <- lm(delay_days ~ no_fee + remote + post + travel_km + satisfaction, data = dat)
ct <- coeftest(model, vcov = vcovCL(model, cluster = ~district, type = "HC1"))
print(ct)

cat("Effect of the fee waiver on delay:", round(ct["no_fee", 1], 3), "days",
    "(clustered SE", paste0(round(ct["no_fee", 2], 3), ")\n"))

# Unadjusted version, for comparison
raw <- lm(delay_days ~ no_fee + remote + post, data = dat)
cat("Without covariates:", round(coef(raw)["no_fee"], 3), "days\n")

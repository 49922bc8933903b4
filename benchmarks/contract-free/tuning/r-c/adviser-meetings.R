# LATE of meeting a pension adviser, using the invitation lottery as instrument
library(AER)
library(sandwich)
library(lmtest)

df <- read.csv("data.csv")
df$employer <- factor(df$employer)

cat("Take-up by invitation status:\n")
print(round(prop.table(table(invited = df$invited, met = df$met_adviser), 1), 3))

# First stage. Employer dummies are needed because the odds differ by employer.
fs <- lm(met_adviser ~ invited + employer, data = df)
fs_test <- coeftest(fs, vcov = vcovHC(fs, type = "HC1"))
cat(sprintf("\nFirst stage: %.3f (robust F = %.1f)\n",
            fs_test["invited", 1], fs_test["invited", 3]^2))

# Intention to treat
itt <- lm(saving_rate ~ invited + employer, data = df)
cat(sprintf("Intention to treat: %.3f\n", coef(itt)["invited"]))

# Two-stage least squares
iv <- ivreg(saving_rate ~ met_adviser + employer | invited + employer, data = df)
res <- coeftest(iv, vcov = vcovHC(iv, type = "HC1"))
b <- res["met_adviser", "Estimate"]
s <- res["met_adviser", "Std. Error"]

cat(sprintf("\nEffect of meeting an adviser (compliers): %.3f percentage points\n", b))
cat(sprintf("Robust standard error: %.3f\n", s))
cat(sprintf("95%% CI: [%.3f, %.3f]\n", b - 1.96 * s, b + 1.96 * s))

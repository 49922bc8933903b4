library(sandwich)
library(lmtest)

apps <- read.csv("data.csv")
apps$division <- factor(apps$division)

## Step 1: examiner leniency predicts the grant decision
stage1 <- lm(granted ~ allowance + division, data = apps)
ct1 <- coeftest(stage1, vcov = vcovCL(stage1, cluster = ~examiner))
cat("First stage:\n")
print(ct1["allowance", ])
cat("First-stage F:", round(ct1["allowance", "t value"]^2, 1), "\n\n")

## Step 2: capital raised on the predicted grant
apps$granted_hat <- fitted(stage1)
stage2 <- lm(log_capital ~ granted_hat + division, data = apps)
ct2 <- coeftest(stage2, vcov = vcovCL(stage2, cluster = ~examiner))

effect <- ct2["granted_hat", "Estimate"]
stderr <- ct2["granted_hat", "Std. Error"]

cat("2SLS effect of a first patent on log capital:", round(effect, 3),
    "(SE", paste0(round(stderr, 3), ")"), "\n")
cat("95% confidence interval:", round(effect - 1.96 * stderr, 3), "to",
    round(effect + 1.96 * stderr, 3), "\n\n")

## For reference
naive <- lm(log_capital ~ granted + division, data = apps)
cat("OLS, ignoring invention quality:", round(coef(naive)["granted"], 3), "\n")

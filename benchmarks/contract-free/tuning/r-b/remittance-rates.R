library(lmtest)
library(sandwich)

panel <- read.csv("data.csv")
panel$household <- factor(panel$household)
panel$round <- factor(panel$round)

# Stage 1: remittances on the exchange-rate shock
stage1 <- lm(remittances ~ currency_gain + household + round, data = panel)
t1 <- coeftest(stage1, vcov = vcovCL(stage1, cluster = ~household))
cat("First stage coefficient:", round(t1["currency_gain", 1], 4), "\n")
cat("First stage F:", round(t1["currency_gain", 3]^2, 1), "\n\n")

# Stage 2: child hours on predicted remittances
panel$remit_hat <- fitted(stage1)
stage2 <- lm(child_hours ~ remit_hat + household + round, data = panel)
t2 <- coeftest(stage2, vcov = vcovCL(stage2, cluster = ~household))

cat("2SLS effect of 100 more in remittances:", round(t2["remit_hat", 1], 4), "hours per week\n")
cat("Standard error (clustered by household):", round(t2["remit_hat", 2], 4), "\n")
cat("p-value:", format.pval(t2["remit_hat", 4], digits = 3), "\n\n")

ols <- lm(child_hours ~ remittances + household + round, data = panel)
cat("Fixed-effects OLS (confounded):", round(coef(ols)["remittances"], 4), "\n")

library(sandwich)
library(lmtest)

data <- read.csv("data.csv")

# credit_rating is an outcome of both debt and investment, so it is left out
vars <- c("investment", "bank_debt", "deposit_windfall", "early_review", "collateral", "firm_age")
data <- data[complete.cases(data[, vars]), vars]
cat("Complete rows:", nrow(data), "\n")

# Step 1: predict bank debt from the instruments and the controls
step1 <- lm(bank_debt ~ deposit_windfall + early_review + collateral + firm_age, data = data)
step1_null <- lm(bank_debt ~ collateral + firm_age, data = data)
print(waldtest(step1_null, step1, vcov = vcovHC(step1, type = "HC1")))
data$debt_hat <- fitted(step1)

# Step 2: regress investment on predicted debt
step2 <- lm(investment ~ debt_hat + collateral + firm_age, data = data)
out <- coeftest(step2, vcov = vcovHC(step2, type = "HC1"))
print(out)

cat("2SLS estimate of the effect of bank debt on investment:", out["debt_hat", 1], "\n")
cat("Heteroskedasticity-robust SE:", out["debt_hat", 2], "\n")

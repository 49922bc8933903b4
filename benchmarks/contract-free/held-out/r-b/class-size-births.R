library(AER)

schools <- read.csv("data.csv")
str(schools)

# birth_surplus is a valid instrument given newcomers.
# noise_level is a mediator, so it is left out to get the total effect.

first <- lm(class_size ~ birth_surplus + newcomers, data = schools)
first_t <- coeftest(first, vcov. = vcovHC(first, type = "HC1"))
print(first_t)
cat("Robust first-stage F:", round(first_t["birth_surplus", "t value"]^2, 1), "\n\n")

tsls <- ivreg(reading ~ class_size + newcomers | birth_surplus + newcomers, data = schools)
V <- vcovHC(tsls, type = "HC1")
print(summary(tsls, vcov. = V, diagnostics = FALSE))

naive <- lm(reading ~ class_size + newcomers, data = schools)

cat("OLS (confounded):", round(coef(naive)["class_size"], 4), "\n")
cat("2SLS effect of one more pupil:", round(coef(tsls)["class_size"], 4), "points\n")
cat("Heteroskedasticity-robust SE:", round(sqrt(V["class_size", "class_size"]), 4), "\n")

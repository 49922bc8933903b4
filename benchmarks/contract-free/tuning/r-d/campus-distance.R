# Returns to education, instrumented by local college places.
# father_education affects earnings directly, so it is not used as an instrument.

library(lmtest)
library(sandwich)

cohort <- read.csv("data.csv")

## Stage 1
stage1 <- lm(education ~ local_places + town_size + siblings_born, data = cohort)
t1 <- coeftest(stage1, vcov = vcovHC(stage1, "HC1"))
print(t1)
cat("First-stage F:", round(t1["local_places", "t value"]^2, 1), "\n")

## Stage 2
cohort$education_hat <- fitted(stage1)
stage2 <- lm(log_earnings ~ education_hat + town_size + siblings_born, data = cohort)
t2 <- coeftest(stage2, vcov = vcovHC(stage2, "HC1"))
print(t2)

b <- t2["education_hat", "Estimate"]
s <- t2["education_hat", "Std. Error"]

cat("IV estimate of one more year of education:", signif(b, 4), "log points\n")
cat("Heteroskedasticity-robust SE:", signif(s, 4), "\n")
cat("That is roughly", round(100 * (exp(b) - 1), 1), "percent higher earnings.\n")

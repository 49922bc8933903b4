library(sandwich)
library(lmtest)

farms <- read.csv("data.csv")

# Stage 1: irrigation on both instruments and the controls
stage1 <- lm(irrigated ~ canal_fall + own_sluice + soil + altitude, data = farms)
stage1_null <- lm(irrigated ~ soil + altitude, data = farms)
strength <- waldtest(stage1, stage1_null, vcov = vcovHC(stage1, type = "HC1"))
cat("First-stage F on the instruments:", round(strength$F[2], 1), "\n")

# Stage 2: yield on predicted irrigation
farms$irrigated_hat <- fitted(stage1)
stage2 <- lm(grain_yield ~ irrigated_hat + soil + altitude, data = farms)
res <- coeftest(stage2, vcov. = vcovHC(stage2, type = "HC1"))
print(res)

naive <- lm(grain_yield ~ irrigated + soil + altitude, data = farms)

cat(sprintf("OLS (confounded): %.5f\n", coef(naive)["irrigated"]))
cat(sprintf("2SLS effect: %.5f t/ha per point irrigated\n", res["irrigated_hat", 1]))
cat(sprintf("Robust SE:   %.5f\n", res["irrigated_hat", 2]))

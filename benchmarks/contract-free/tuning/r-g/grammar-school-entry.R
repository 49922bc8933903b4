# Fuzzy regression discontinuity at an entrance score of 120
library(sandwich)
library(lmtest)

df <- read.csv("data.csv")

cutoff <- 120
h <- 14

df$x <- df$entrance_score - cutoff
df$offer <- as.numeric(df$x >= 0)
df$w <- pmax(0, 1 - abs(df$x) / h)   # triangular kernel
local <- subset(df, w > 0)
cat("Children in the window:", nrow(local), "\n")

# Stage 1: jump in attendance
stage1 <- lm(selective ~ offer + x + offer:x, data = local, weights = w)
cat(sprintf("Jump in attendance at the cutoff: %.3f\n", coef(stage1)["offer"]))

# Stage 2: outcome on predicted attendance
local$selective_hat <- fitted(stage1)
stage2 <- lm(leaving_score ~ selective_hat + x + offer:x, data = local, weights = w)
res <- coeftest(stage2, vcov = vcovHC(stage2, type = "HC1"))
print(res)

late <- res["selective_hat", "Estimate"]
late_se <- res["selective_hat", "Std. Error"]
cat(sprintf("LATE of attending a selective school: %.3f points (robust SE = %.3f)\n", late, late_se))
cat(sprintf("95%% CI: %.3f to %.3f\n", late - 1.96 * late_se, late + 1.96 * late_se))

library(sandwich)
library(lmtest)

d <- read.csv("data.csv")

threshold <- 1000
h <- 220

d$running <- d$census_size - threshold
d <- d[abs(d$running) < h, ]
d$w <- 1 - abs(d$running) / h   # triangular kernel

cat("Adults in the window:", nrow(d), "in", length(unique(d$village)), "villages\n")

fit <- lm(off_farm_days ~ paved_road * running, data = d, weights = w)
V <- vcovHC(fit, type = "HC1", cluster = ~village)
res <- coeftest(fit, vcov. = V)
print(res)

b <- res["paved_road", "Estimate"]
s <- res["paved_road", "Std. Error"]
cat(sprintf("A paved road changes off-farm work by %.2f days a year (SE = %.2f, 95%% CI %.2f to %.2f).\n",
            b, s, b - 1.96 * s, b + 1.96 * s))

# ------------------------------------------------------------------
# Fuzzy regression discontinuity: early antiviral therapy and ill days
# ------------------------------------------------------------------
suppressPackageStartupMessages({
  library(sandwich)
  library(lmtest)
})

patients <- read.csv("data.csv")

h <- 90
patients$x <- patients$cell_count - 350
patients$below <- as.numeric(patients$x < 0)
patients$x_below <- patients$x * patients$below

win <- patients[abs(patients$x) < h, ]
win$w <- 1 - abs(win$x) / h
message("Patients within the bandwidth: ", nrow(win))

robust <- function(m) coeftest(m, vcov = vcovHC(m, type = "HC1"))

# Stage 1: jump in the chance of starting therapy
stage1 <- lm(started ~ below + x + x_below, data = win, weights = w)
cat("--- First stage ---\n")
print(robust(stage1))

# Stage 2: effect of therapy among compliers
win$started_hat <- fitted(stage1)
stage2 <- lm(ill_days ~ started_hat + x + x_below, data = win, weights = w)
out <- robust(stage2)
cat("--- Second stage ---\n")
print(out)

# Age should not jump at the threshold
bal <- robust(lm(age ~ below + x + x_below, data = win, weights = w))
cat(sprintf("Balance check, jump in age: %.2f (p = %.2f)\n\n", bal["below", 1], bal["below", 4]))

cat(sprintf("LATE at the threshold: %.3f days per year\n", out["started_hat", 1]))
cat(sprintf("Robust SE:             %.3f\n", out["started_hat", 2]))

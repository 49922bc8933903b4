# ------------------------------------------------------------
# Fuzzy regression discontinuity: insulation and heating use
# ------------------------------------------------------------

for (pkg in c("AER", "sandwich", "lmtest")) {
  if (!requireNamespace(pkg, quietly = TRUE)) install.packages(pkg)
}
suppressMessages(library(AER))

CUTOFF    <- 28
BANDWIDTH <- 6

homes <- read.csv("data.csv")
homes$x        <- homes$assessed_income - CUTOFF
homes$eligible <- as.integer(homes$assessed_income < CUTOFF)

fuzzy_rd <- function(h, data = homes) {
  d <- data[abs(data$x) <= h, ]
  fit <- ivreg(heating ~ insulated + x + x:eligible | eligible + x + x:eligible, data = d)
  ct <- coeftest(fit, vcov. = vcovHC(fit, type = "HC1"))
  list(est = ct["insulated", 1], se = ct["insulated", 2], n = nrow(d), table = ct)
}

# 1. Main estimate -------------------------------------------
main <- fuzzy_rd(BANDWIDTH)
print(main$table)

# 2. The two jumps behind it ---------------------------------
near <- subset(homes, abs(x) <= BANDWIDTH)
fs <- lm(insulated ~ eligible * x, data = near)
rf <- lm(heating ~ eligible * x, data = near)
cat(sprintf("Jump in take-up: %.3f (%.3f)\n", coef(fs)["eligible"],
            sqrt(vcovHC(fs, "HC1")["eligible", "eligible"])))
cat(sprintf("Jump in heating: %.3f (%.3f)\n", coef(rf)["eligible"],
            sqrt(vcovHC(rf, "HC1")["eligible", "eligible"])))

# 3. Other bandwidths ----------------------------------------
cat("\nSensitivity to the bandwidth\n")
for (h in c(3, 4, 5, 7, 8, 10)) {
  r <- fuzzy_rd(h)
  cat(sprintf("  h = %2d   %7.3f  (%.3f)   n = %d\n", h, r$est, r$se, r$n))
}

# 4. Picture -------------------------------------------------
bins <- aggregate(cbind(heating, x) ~ floor(x * 2), data = near, FUN = mean)
png("rd_plot.png", width = 700, height = 450)
plot(bins$x + CUTOFF, bins$heating, pch = 19,
     xlab = "Assessed income (thousands)", ylab = "Heating (MWh)")
abline(v = CUTOFF, lty = 2)
invisible(dev.off())

cat(sprintf("\nRESULT: insulation changes heating by %.3f MWh (robust SE %.3f, n = %d)\n",
            main$est, main$se, main$n))

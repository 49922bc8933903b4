# Donut regression discontinuity: diploma -> log earnings
library(sandwich)
library(lmtest)

dat <- read.csv("data.csv")
dat$x <- dat$exit_score - 60
stopifnot(all(dat$diploma == (dat$x >= 0)))

donut_rd <- function(h, hole, centre = 0) {
  s <- dat
  s$r <- s$x - centre
  s$above <- as.integer(s$r >= 0)
  s <- s[abs(s$r) <= h & abs(s$r) > hole, ]
  m <- lm(log_earnings ~ above * r, data = s)
  ct <- coeftest(m, vcov. = vcovHC(m, type = "HC1"))
  c(estimate = ct["above", 1], se = ct["above", 2], p = ct["above", 4], n = nrow(s))
}

## 1. Main specification ---------------------------------------------------
main <- donut_rd(h = 10, hole = 1.5)
cat("Observations used:", main["n"], "\n")
cat("Effect of the diploma on log earnings:", round(main["estimate"], 4), "\n")
cat("Robust standard error:", round(main["se"], 4), "\n")
cat("That is about", round(100 * (exp(main["estimate"]) - 1), 1), "% in earnings\n")

## 2. Other bandwidths -----------------------------------------------------
cat("\nSensitivity to the bandwidth\n")
hs <- c(6, 8, 12, 15, 20)
print(round(cbind(bandwidth = hs, t(sapply(hs, donut_rd, hole = 1.5))), 4))

## 3. Other donut sizes ----------------------------------------------------
cat("\nSensitivity to the donut\n")
holes <- c(0, 1, 2, 2.5)
print(round(cbind(donut = holes, t(sapply(holes, function(d) donut_rd(10, d)))), 4))

## 4. Placebo cutoffs ------------------------------------------------------
cat("\nPlacebo cutoffs\n")
for (shift in c(-12, 12)) {
  pl <- donut_rd(10, 1.5, centre = shift)
  cat(sprintf("  score %d: %.4f (%.4f)\n", 60 + shift, pl["estimate"], pl["se"]))
}

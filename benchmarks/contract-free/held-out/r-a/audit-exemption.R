# Donut regression discontinuity at turnover = 10 million

library(sandwich)
library(lmtest)

firms <- read.csv("data.csv")
firms$dist <- firms$turnover - 10

donut_rd <- function(h, hole) {
  s <- firms[abs(firms$dist) < h & abs(firms$dist) > hole, ]
  s$w <- 1 - abs(s$dist) / h
  m <- lm(debt_cost ~ audited * dist, data = s, weights = w)
  list(table = coeftest(m, vcov. = vcovHC(m, type = "HC1")), n = nrow(s))
}

main <- donut_rd(h = 2, hole = 0.25)
print(main$table)
cat("Observations:", main$n, "\n")
cat("Effect of a compulsory audit:", round(main$table["audited", 1], 2), "basis points\n")
cat("Robust standard error:", round(main$table["audited", 2], 2), "\n")

cat("\nSensitivity to the bandwidth and the size of the hole\n")
for (h in c(1.5, 2.5, 3)) {
  for (hole in c(0.25, 0.35, 0.5)) {
    r <- donut_rd(h, hole)
    cat(sprintf("  h = %.1f, hole = %.2f: %7.2f (%.2f)  n = %d\n",
                h, hole, r$table["audited", 1], r$table["audited", 2], r$n))
  }
}

hist(firms$turnover, breaks = 80, main = "Bunching at the threshold", xlab = "Turnover (millions)")
abline(v = c(9.75, 10, 10.25), lty = c(2, 1, 2), col = "red")

library(sandwich)
library(lmtest)

cars <- read.csv("data.csv")

CUTOFF <- 120
BANDWIDTH <- 17
HOLE <- 2

cars$dist <- cars$test_emissions - CUTOFF
cars$treated <- as.integer(cars$dist >= 0)

donut_rd <- function(data, bw, hole) {
  s <- data[abs(data$dist) > hole & abs(data$dist) < bw, ]
  s$w <- 1 - abs(s$dist) / bw
  m <- lm(log_sales ~ treated * dist, data = s, weights = w)
  ct <- coeftest(m, vcov. = vcovHC(m, type = "HC1"))
  list(table = ct, est = ct["treated", 1], se = ct["treated", 2], n = nrow(s))
}

main <- donut_rd(cars, BANDWIDTH, HOLE)
print(main$table)

cat("==========================================\n")
cat("Effect of the lower tax band on log sales\n")
cat("==========================================\n")
cat("RD estimate :", format(main$est, digits = 4), "\n")
cat("Robust SE   :", format(main$se, digits = 3), "\n")
cat("Observations:", main$n, "\n\n")

cat("Robustness to the window and the hole:\n")
grid <- expand.grid(bw = c(12, 22, 27), hole = c(2, 3, 4))
out <- Map(function(b, h) donut_rd(cars, b, h), grid$bw, grid$hole)
grid$estimate <- sapply(out, `[[`, "est")
grid$se <- sapply(out, `[[`, "se")
print(round(grid, 3), row.names = FALSE)

hist(cars$test_emissions, breaks = 100, main = "Bunching at the threshold", xlab = "g/km")
abline(v = CUTOFF, col = "red")

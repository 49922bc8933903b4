# Synthetic control for the sweetened-drinks tax in state 7

if (!require(quadprog)) install.packages("quadprog")
library(quadprog)

sales <- read.csv("data.csv")
Y <- with(sales, tapply(litres, list(year, state), mean))
years <- as.integer(rownames(Y))
pre <- years < 2014

synth <- function(unit, donors) {
  X <- Y[pre, donors] / 100   # common rescaling, for numerical stability
  y <- Y[pre, unit] / 100
  J <- length(donors)
  qp <- solve.QP(Dmat = crossprod(X) + diag(1e-10, J),
                 dvec = crossprod(X, y),
                 Amat = cbind(1, diag(J)),
                 bvec = c(1, rep(0, J)),
                 meq = 1)
  w <- setNames(pmax(qp$solution, 0), donors)
  list(w = w, gap = Y[, unit] - drop(Y[, donors] %*% w))
}
rmspe <- function(g) sqrt(mean(g^2))

donors <- setdiff(colnames(Y), "7")
sc <- synth("7", donors)

cat("Donor weights:\n")
print(round(sc$w[sc$w > 0.001], 3))
cat("Pre-tax RMSPE:", round(rmspe(sc$gap[pre]), 3), "\n\nGap by year:\n")
print(round(sc$gap[!pre], 2))
cat("\nAverage effect, 2014-2021:", round(mean(sc$gap[!pre]), 3), "litres per head\n")

# In-space placebos
ratio <- function(g) rmspe(g[!pre]) / rmspe(g[pre])
placebo <- sapply(donors, function(s) ratio(synth(s, setdiff(donors, s))$gap))
cat("Placebo p-value:", round((1 + sum(placebo >= ratio(sc$gap))) / (1 + length(placebo)), 3), "\n")

plot(years, Y[, "7"], type = "l", lwd = 2, xlab = "Year", ylab = "Litres per head",
     ylim = range(Y[, "7"], Y[, "7"] - sc$gap))
lines(years, Y[, "7"] - sc$gap, lty = 2, lwd = 2)
abline(v = 2013.5, col = "grey")
legend("bottomleft", c("State 7", "Synthetic"), lty = 1:2, lwd = 2, bty = "n")

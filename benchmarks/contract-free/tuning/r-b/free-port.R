# Synthetic control for harbour 12
library(quadprog)

ports <- read.csv("data.csv")
Y <- with(ports, tapply(log_tonnage, list(year, harbour), mean))
years <- as.integer(rownames(Y))
pre <- years < 2009

synth <- function(target, donors) {
  X <- Y[pre, donors]
  J <- length(donors)
  # minimise ||y - Xw||^2 subject to sum(w) = 1 and w >= 0
  sol <- solve.QP(Dmat = crossprod(X) + diag(1e-8, J),
                  dvec = crossprod(X, Y[pre, target]),
                  Amat = cbind(1, diag(J)), bvec = c(1, rep(0, J)), meq = 1)
  w <- setNames(pmax(sol$solution, 0), donors)
  path <- drop(Y[, donors] %*% w)
  list(w = w, path = path, gap = Y[, target] - path)
}
rmspe <- function(g) sqrt(mean(g^2))

donors <- setdiff(colnames(Y), "12")
sc <- synth("12", donors)

cat("Donor weights:\n")
print(round(sort(sc$w[sc$w > 0.001], decreasing = TRUE), 3))
cat("Pre-2009 RMSPE:", round(rmspe(sc$gap[pre]), 4), "\n\nGap by year:\n")
print(round(sc$gap[!pre], 3))

effect <- mean(sc$gap[!pre])
cat(sprintf("\nMean gap, 2009-2016: %.4f log points (about %.1f%%)\n", effect, 100 * expm1(effect)))

# In-space placebos
ratio <- function(g) rmspe(g[!pre]) / rmspe(g[pre])
placebo <- sapply(donors, function(j) ratio(synth(j, setdiff(donors, j))$gap))
cat("Placebo p-value:", round((1 + sum(placebo >= ratio(sc$gap))) / (1 + length(placebo)), 3), "\n")

matplot(years, cbind(Y[, "12"], sc$path), type = "l", lty = 1:2, col = 1:2, ylab = "Log tonnage")
abline(v = 2008.5, lty = 3)
legend("topleft", c("Harbour 12", "Synthetic"), lty = 1:2, col = 1:2)

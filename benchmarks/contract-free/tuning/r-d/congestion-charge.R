# Synthetic control for the congestion charge in city 3

library(quadprog)

traffic <- read.csv("data.csv")
Y <- with(traffic, tapply(vehicles, list(quarter, city), mean))
quarters <- as.integer(rownames(Y))
pre <- quarters < 25

treated <- "3"
donors <- setdiff(colnames(Y), c(treated, "11"))   # city 11 was treated too

synth <- function(unit, pool) {
  A <- Y[pre, pool] / 100    # common rescaling only; the weights do not change
  b <- Y[pre, unit] / 100
  J <- length(pool)
  qp <- solve.QP(Dmat = crossprod(A) + diag(1e-9, J), dvec = crossprod(A, b),
                 Amat = cbind(1, diag(J)), bvec = c(1, rep(0, J)), meq = 1)
  w <- setNames(pmax(qp$solution, 0), pool)
  gap <- Y[, unit] - drop(Y[, pool] %*% w)
  list(w = w, gap = gap, effect = mean(gap[!pre]),
       pre_rmspe = sqrt(mean(gap[pre]^2)), post_rmspe = sqrt(mean(gap[!pre]^2)))
}

sc <- synth(treated, donors)

cat("Donor weights:\n")
print(round(sc$w[sc$w > 0.001], 3))
cat("Pre-period RMSPE:", round(sc$pre_rmspe, 3), "\n\n")
cat("Mean gap, quarters 25-32:", round(sc$effect, 2), "thousand vehicles a day\n\n")

# In-space placebos
ratios <- sapply(donors, function(u) {
  p <- synth(u, setdiff(donors, u))
  p$post_rmspe / p$pre_rmspe
})
own <- sc$post_rmspe / sc$pre_rmspe
cat("Placebo p-value:", round((1 + sum(ratios >= own)) / (1 + length(ratios)), 3), "\n")

pdf("synthetic_control.pdf", width = 7, height = 4.5)
matplot(quarters, cbind(Y[, treated], Y[, treated] - sc$gap), type = "l", lty = 1:2,
        col = c("black", "red"), xlab = "Quarter", ylab = "Thousand vehicles a day")
abline(v = 24.5, lty = 3)
legend("topleft", c("City 3", "Synthetic"), lty = 1:2, col = c("black", "red"), bty = "n")
invisible(dev.off())

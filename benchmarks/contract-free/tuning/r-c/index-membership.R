# Sharp regression discontinuity at a market value of 500 million

dat <- read.csv("data.csv")
x <- dat$market_value - 500
y <- dat$institutional
stopifnot(all(dat$in_index == (x >= 0)))

# Rows of this matrix turn y into the local polynomial coefficients
smoother <- function(x, h, p) {
  X <- outer(x / h, 0:p, `^`)
  k <- pmax(0, 1 - abs(x) / h)
  solve(crossprod(X, k * X), t(k * X)) / h^(0:p)
}

one_side <- function(x, y, h, b) {
  S1 <- smoother(x, h, 1)
  S2 <- smoother(x, b, 2)
  lead <- sum(S1[1, ] * x^2)
  l_bc <- S1[1, ] - lead * S2[3, ]
  e1 <- y - cbind(1, x) %*% (S1 %*% y)
  e2 <- y - cbind(1, x, x^2) %*% (S2 %*% y)
  c(mu = sum(S1[1, ] * y), mu_bc = sum(l_bc * y),
    v = sum(S1[1, ]^2 * e1^2), v_rb = sum(l_bc^2 * e2^2),
    v_bias = lead^2 * sum(S2[3, ]^2 * e2^2))
}

rd <- function(h, b) {
  r <- one_side(x[x >= 0], y[x >= 0], h, b)
  l <- one_side(x[x < 0], y[x < 0], h, b)
  list(tau = r[["mu"]] - l[["mu"]], tau_bc = r[["mu_bc"]] - l[["mu_bc"]],
       se = sqrt(r[["v"]] + l[["v"]]), se_rb = sqrt(r[["v_rb"]] + l[["v_rb"]]),
       v_bias = r[["v_bias"]] + l[["v_bias"]])
}

# Bandwidth: minimise estimated squared bias (regularised) plus variance
pilot <- 2.58 * min(sd(x), IQR(x) / 1.349) * length(x)^(-1 / 7)
grid <- seq(0.2 * pilot, pilot, length.out = 40)
mse <- vapply(grid, function(h) {
  f <- rd(h, pilot)
  (f$tau - f$tau_bc)^2 + f$v_bias + f$se^2
}, numeric(1))
h_opt <- grid[which.min(mse)]

fit <- rd(h_opt, pilot)

cat("Bandwidth h:", format(h_opt, digits = 4), " pilot b:", format(pilot, digits = 4), "\n")
cat("Companies in window:", sum(abs(x) < h_opt), "\n")
cat("Conventional estimate:", format(fit$tau, digits = 4), "\n\n")
cat("Bias-corrected RD effect (percentage points):", format(fit$tau_bc, digits = 4), "\n")
cat("Robust standard error:", format(fit$se_rb, digits = 3), "\n")
cat("95% interval:", format(fit$tau_bc + c(-1, 1) * qnorm(0.975) * fit$se_rb, digits = 4), "\n")

bins <- floor(x / 10)
plot(tapply(x, bins, mean) + 500, tapply(y, bins, mean), pch = 19,
     xlab = "Market value (millions)", ylab = "Institutional ownership (%)")
abline(v = 500, lty = 2)

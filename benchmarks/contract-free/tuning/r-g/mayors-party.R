# Sharp RD with an MSE-optimal bandwidth and robust bias correction
# (Calonico, Cattaneo and Titiunik), written in base R.

dat <- na.omit(read.csv("data.csv"))
x <- dat$left_vote - 50
y <- dat$log_spending
sides <- list(left = x < 0, right = x >= 0)

# Local polynomial of order p on one side. L maps outcomes to coefficients.
locpoly <- function(side, p, h) {
  xs <- x[side]
  ys <- y[side]
  w <- pmax(0, 1 - abs(xs) / h)
  R <- outer(xs / h, 0:p, "^")
  L <- solve(crossprod(R, w * R), t(w * R)) / h^(0:p)
  beta <- drop(L %*% ys)
  list(L = L, beta = beta, x = xs, y = ys,
       res = ys - drop(outer(xs, 0:p, "^") %*% beta))
}

pilot <- 2.576 * min(sd(x), IQR(x) / 1.349) * length(x)^(-1 / 5)

# Plug-in bandwidth for the jump in derivative nu from a fit of order p
mse_bw <- function(p, nu, h_bias, regularise = TRUE) {
  parts <- sapply(sides, function(s) {
    f <- locpoly(s, p, pilot)
    g <- locpoly(s, p + 1, h_bias)
    k <- sum(f$L[nu + 1, ] * f$x^(p + 1)) / pilot^(p + 1 - nu)
    c(V = pilot^(2 * nu + 1) * sum((f$L[nu + 1, ] * f$res)^2),
      B = k * g$beta[p + 2],
      R = 3 * k^2 * sum((g$L[p + 2, ] * g$res)^2))
  })
  bias2 <- (parts["B", "right"] - parts["B", "left"])^2 + regularise * sum(parts["R", ])
  ((2 * nu + 1) * sum(parts["V", ]) / (2 * (p + 1 - nu) * bias2))^(1 / (2 * p + 3))
}

d <- mse_bw(3, 3, max(abs(x)), regularise = FALSE)
b <- mse_bw(2, 2, d)
h <- mse_bw(1, 0, b)

limits <- sapply(sides, function(s) {
  lin <- locpoly(s, 1, h)
  quad <- locpoly(s, 2, b)
  l_bc <- lin$L[1, ] - sum(lin$L[1, ] * lin$x^2) * quad$L[3, ]
  c(mu = lin$beta[1], v = sum((lin$L[1, ] * lin$res)^2),
    mu_bc = sum(l_bc * lin$y), v_bc = sum((l_bc * quad$res)^2))
})

tau <- limits["mu", "right"] - limits["mu", "left"]
tau_bc <- limits["mu_bc", "right"] - limits["mu_bc", "left"]
se_conv <- sqrt(sum(limits["v", ]))
se_rb <- sqrt(sum(limits["v_bc", ]))

cat(sprintf("Bandwidths: h = %.2f, b = %.2f (%d towns within h)\n", h, b, sum(abs(x) < h)))
cat(sprintf("Conventional local linear: %.4f (SE %.4f)\n\n", tau, se_conv))
cat(sprintf("Bias-corrected effect of a left mayor on log spending: %.4f\n", tau_bc))
cat(sprintf("Robust standard error: %.4f\n", se_rb))
cat(sprintf("Robust 95%% CI: [%.4f, %.4f]\n", tau_bc - 1.96 * se_rb, tau_bc + 1.96 * se_rb))

# Sharp RD: effect of a left-wing mayor on log spending per head
# Local linear, triangular kernel, MSE-optimal bandwidth, robust bias correction

library(sandwich)

d <- read.csv("data.csv")
d <- d[complete.cases(d), ]
d$x <- d$left_vote - 50
stopifnot(all(d$left_mayor == (d$x >= 0)))

# Imbens-Kalyanaraman plug-in bandwidth for the triangular kernel
ik_bandwidth <- function(x, y) {
  n  <- length(x)
  h1 <- 1.84 * sd(x) * n^(-1/5)
  l  <- x < 0 & x >= -h1
  r  <- x >= 0 & x <= h1
  f0 <- (sum(l) + sum(r)) / (2 * n * h1)
  vl <- var(y[l])
  vr <- var(y[r])

  m3  <- 6 * coef(lm(y ~ I(x >= 0) + x + I(x^2) + I(x^3)))[[5]]
  h2l <- 3.56 * (vl / (f0 * m3^2))^(1/7) * sum(x < 0)^(-1/7)
  h2r <- 3.56 * (vr / (f0 * m3^2))^(1/7) * sum(x >= 0)^(-1/7)
  l2  <- x < 0 & x >= -h2l
  r2  <- x >= 0 & x <= h2r
  m2l <- 2 * coef(lm(y ~ x + I(x^2), subset = l2))[[3]]
  m2r <- 2 * coef(lm(y ~ x + I(x^2), subset = r2))[[3]]
  reg <- 2160 * vl / (sum(l2) * h2l^4) + 2160 * vr / (sum(r2) * h2r^4)

  3.4375 * ((vl + vr) / (f0 * ((m2r - m2l)^2 + reg)))^(1/5) * n^(-1/5)
}

h <- ik_bandwidth(d$x, d$log_spending)
win <- subset(d, abs(x) < h)
win$w <- 1 - abs(win$x) / h

# With the pilot bandwidth equal to h, the bias-corrected local linear estimate
# and its robust SE are those of a local quadratic (Calonico et al. 2014).
fit_bc  <- lm(log_spending ~ left_mayor * (x + I(x^2)), data = win, weights = w)
fit_lin <- lm(log_spending ~ left_mayor * x, data = win, weights = w)

jump <- function(fit) {
  c(est = coef(fit)[["left_mayor"]],
    se  = sqrt(vcovHC(fit, type = "HC1")["left_mayor", "left_mayor"]))
}
bc  <- jump(fit_bc)
lin <- jump(fit_lin)

cat(sprintf("MSE-optimal bandwidth: %.2f points (%d towns left, %d right)\n",
            h, sum(win$x < 0), sum(win$x >= 0)))
cat(sprintf("Conventional local linear: %.4f (SE %.4f)\n\n", lin["est"], lin["se"]))
cat(sprintf("Bias-corrected RD effect on log spending: %.4f\n", bc["est"]))
cat(sprintf("Robust standard error: %.4f\n", bc["se"]))
cat(sprintf("Robust 95%% CI: [%.4f, %.4f]\n",
            bc["est"] - 1.96 * bc["se"], bc["est"] + 1.96 * bc["se"]))

# Sharp RD at systolic = 140
# Local linear, triangular kernel, plug-in MSE-optimal bandwidth,
# robust bias-corrected inference (pilot bandwidth equal to the main one)

library(sandwich)

raw <- read.csv("data.csv")

# self_rated_health is post-treatment: not used, and its gaps should not cost rows
dat <- na.omit(raw[, c("systolic", "weight_change")])
dat$x <- dat$systolic - 140
dat$above <- as.numeric(dat$x >= 0)
cat("Rows used:", nrow(dat), "of", nrow(raw), "\n")

# Imbens-Kalyanaraman (2012) bandwidth
ik_bandwidth <- function(x, y) {
  n <- length(x)
  r <- x >= 0
  h1 <- 1.84 * sd(x) * n^(-1 / 5)
  near <- abs(x) <= h1
  f0 <- sum(near) / (2 * n * h1)
  v <- c(var(y[near & !r]), var(y[near & r]))

  m3 <- 6 * unname(coef(lm(y ~ r + x + I(x^2) + I(x^3)))[5])
  h2 <- 3.56 * (v / (f0 * m3^2))^(1 / 7) * c(sum(!r), sum(r))^(-1 / 7)

  left <- !r & x >= -h2[1]
  right <- r & x <= h2[2]
  m2_l <- 2 * coef(lm(y ~ x + I(x^2), subset = left))[3]
  m2_r <- 2 * coef(lm(y ~ x + I(x^2), subset = right))[3]
  reg <- sum(2160 * v / (c(sum(left), sum(right)) * h2^4))

  unname(3.4375 * (sum(v) / (f0 * ((m2_r - m2_l)^2 + reg)))^(1 / 5) * n^(-1 / 5))
}

rd_fit <- function(h, p) {
  d <- dat[abs(dat$x) < h, ]
  d$w <- 1 - abs(d$x) / h
  f <- if (p == 1) weight_change ~ above * x else weight_change ~ above * (x + I(x^2))
  m <- lm(f, data = d, weights = w)
  c(est = unname(coef(m)["above"]),
    se = sqrt(vcovHC(m, type = "HC1")["above", "above"]),
    n = nrow(d))
}

h <- ik_bandwidth(dat$x, dat$weight_change)
conv <- rd_fit(h, 1)
# With b = h, the bias-corrected local linear estimate is the local quadratic one
rbc <- rd_fit(h, 2)

cat(sprintf("MSE-optimal bandwidth: %.2f (n = %d)\n\n", h, as.integer(conv["n"])))
cat(sprintf("Conventional:           %.4f (SE %.4f)\n", conv["est"], conv["se"]))
cat(sprintf("Robust bias-corrected:  %.4f (SE %.4f)\n", rbc["est"], rbc["se"]))

cat("\nSensitivity to the bandwidth:\n")
for (k in c(0.5, 0.75, 1.25, 1.5)) {
  s <- rd_fit(k * h, 2)
  cat(sprintf("  h = %5.2f: %.4f (%.4f)\n", k * h, s["est"], s["se"]))
}

cat(sprintf("\nAt the threshold the letter changes weight by %.2f kg (95%% CI %.2f to %.2f).\n",
            rbc["est"], rbc["est"] - 1.96 * rbc["se"], rbc["est"] + 1.96 * rbc["se"]))

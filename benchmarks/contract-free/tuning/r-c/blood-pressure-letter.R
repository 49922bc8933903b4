# Sharp RD at systolic = 140: local linear, triangular kernel,
# plug-in MSE-optimal bandwidth and robust bias correction.
library(sandwich)

d <- read.csv("data.csv")
d <- d[!is.na(d$systolic) & !is.na(d$weight_change), ]
d$x <- d$systolic - 140
d$t <- as.numeric(d$x >= 0)
d$y <- d$weight_change
N <- nrow(d)

# ---- Imbens-Kalyanaraman bandwidth ----
h1 <- 1.84 * sd(d$x) * N^(-1 / 5)
left  <- d$x < 0 & d$x >= -h1
right <- d$x >= 0 & d$x <= h1
f0 <- (sum(left) + sum(right)) / (2 * N * h1)
v_l <- var(d$y[left])
v_r <- var(d$y[right])

m3 <- 6 * coef(lm(y ~ t + x + I(x^2) + I(x^3), data = d))[["I(x^3)"]]

curvature <- function(side, v) {
  s <- d[d$t == side, ]
  h2 <- 3.56 * (v / (f0 * m3^2))^(1 / 7) * nrow(s)^(-1 / 7)
  s <- s[abs(s$x) <= h2, ]
  list(m2 = 2 * coef(lm(y ~ x + I(x^2), data = s))[[3]],
       r = 720 * v / (nrow(s) * h2^4))
}
cl <- curvature(0, v_l)
cr <- curvature(1, v_r)
h <- 3.4375 * ((v_l + v_r) / (f0 * ((cr$m2 - cl$m2)^2 + cl$r + cr$r)))^(1 / 5) * N^(-1 / 5)

# ---- Estimation ----
w <- d[abs(d$x) < h, ]
w$k <- 1 - abs(w$x) / h

linear <- lm(y ~ t * x, data = w, weights = k)

# With the pilot bandwidth equal to h, the bias-corrected estimator and its
# robust variance are those of the local quadratic fit (Calonico et al. 2014).
quadratic <- lm(y ~ t * (x + I(x^2)), data = w, weights = k)

se_of <- function(m) sqrt(vcovHC(m, type = "HC1")["t", "t"])

cat(sprintf("Bandwidth: %.2f mmHg (%d of %d rows)\n", h, nrow(w), N))
cat(sprintf("Conventional:   %.3f (SE %.3f)\n", coef(linear)["t"], se_of(linear)))
cat(sprintf("Bias-corrected: %.3f (robust SE %.3f)\n", coef(quadratic)["t"], se_of(quadratic)))
cat(sprintf("\nAt the threshold, the letter changes weight by %.3f kg.\n", coef(quadratic)["t"]))

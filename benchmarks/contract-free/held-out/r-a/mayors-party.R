# Sharp RD in close mayoral elections.
# Local linear fit, triangular kernel, plug-in MSE-optimal bandwidth
# (Imbens-Kalyanaraman), robust bias correction. With the pilot bandwidth equal
# to the main one, the bias-corrected estimate and its robust variance are those
# of a local quadratic fit in the same window.

library(sandwich)

towns <- read.csv("data.csv")
x <- towns$left_vote - 50
y <- towns$log_spending
right <- x >= 0
n <- length(x)

## Bandwidth -----------------------------------------------------------------
h1 <- 1.84 * sd(x) * n^(-1 / 5)
f0 <- sum(abs(x) <= h1) / (2 * n * h1)
v <- c(var(y[!right & x >= -h1]), var(y[right & x <= h1]))

cubic <- lm(y ~ right + x + I(x^2) + I(x^3))
m3 <- 6 * coef(cubic)[["I(x^3)"]]
h2 <- 3.56 * (v / (f0 * m3^2))^(1 / 7) * c(sum(!right), sum(right))^(-1 / 7)

in_l <- !right & x >= -h2[1]
in_r <- right & x <= h2[2]
m2 <- 2 * c(coef(lm(y ~ x + I(x^2), subset = in_l))[[3]],
            coef(lm(y ~ x + I(x^2), subset = in_r))[[3]])
reg <- 2160 * v / (c(sum(in_l), sum(in_r)) * h2^4)

h <- 3.4375 * (sum(v) / (f0 * (diff(m2)^2 + sum(reg))))^(1 / 5) * n^(-1 / 5)

## Estimation ----------------------------------------------------------------
local <- data.frame(y, x, left_mayor = towns$left_mayor, w = 1 - abs(x) / h)
local <- local[local$w > 0, ]

linear <- lm(y ~ left_mayor * x, data = local, weights = w)
quadratic <- lm(y ~ left_mayor * (x + I(x^2)), data = local, weights = w)

jump <- function(m) {
  c(coef(m)[["left_mayor"]], sqrt(vcovHC(m, type = "HC1")["left_mayor", "left_mayor"]))
}
conv <- jump(linear)
bc <- jump(quadratic)

cat(sprintf("MSE-optimal bandwidth: %.2f points (%d towns)\n", h, nrow(local)))
cat(sprintf("Conventional estimate:   %.4f (SE %.4f)\n", conv[1], conv[2]))
cat(sprintf("Bias-corrected estimate: %.4f (robust SE %.4f)\n", bc[1], bc[2]))
cat(sprintf("Robust 95%% CI: [%.4f, %.4f]\n", bc[1] - 1.96 * bc[2], bc[1] + 1.96 * bc[2]))
cat(sprintf("\nA left mayor changes log spending per head by %.4f.\n", bc[1]))

if (!require(estimatr)) install.packages("estimatr")
if (!require(ggplot2)) install.packages("ggplot2")
library(estimatr)
library(ggplot2)

firms <- read.csv("data.csv")
firms$run <- firms$market_value - 500
stopifnot(all(firms$in_index == (firms$run >= 0)))

# ---- Bandwidth: minimise the estimated asymptotic MSE ----
# Curvature and residual variance come from a quartic on each side
pilot <- function(d) {
  m <- lm(institutional ~ poly(run, 4, raw = TRUE), data = d)
  list(m2 = 2 * coef(m)[[3]], m2_var = 4 * vcov(m)[3, 3], s2 = sigma(m)^2)
}
lo <- pilot(subset(firms, run < 0))
hi <- pilot(subset(firms, run >= 0))

dens <- density(firms$run)
f0 <- approx(dens$x, dens$y, xout = 0)$y
curv <- (hi$m2 - lo$m2)^2 + 3 * (hi$m2_var + lo$m2_var)
h <- 3.4375 * ((lo$s2 + hi$s2) / (f0 * curv * nrow(firms)))^0.2

win <- subset(firms, abs(run) < h)
win$k <- 1 - abs(win$run) / h

# ---- Estimates ----
# Bias correction with the same pilot window amounts to adding quadratic terms
corrected <- lm_robust(institutional ~ in_index * (run + I(run^2)), data = win,
                       weights = k, se_type = "HC1")
linear <- lm_robust(institutional ~ in_index * run, data = win, weights = k, se_type = "HC1")

results <- rbind(tidy(corrected)[2, ], tidy(linear)[2, ])
results <- results[, c("estimate", "std.error", "conf.low", "conf.high")]
rownames(results) <- c("Bias-corrected (robust)", "Conventional")

cat("Bandwidth:", round(h, 1), "million;", nrow(win), "companies\n\n")
print(round(results, 3))

p <- ggplot(win, aes(market_value, institutional, colour = factor(in_index))) +
  geom_point(alpha = 0.25) +
  geom_smooth(aes(weight = k), method = "lm", formula = y ~ x) +
  geom_vline(xintercept = 500, linetype = "dashed") +
  labs(x = "Market value (millions)", y = "Institutional ownership (%)", colour = "In index") +
  theme_minimal()
ggsave("rd_plot.png", p, width = 7, height = 4.5, dpi = 100)

# Sharp RDD: extra neonatal care below 1500 g
library(estimatr)
library(ggplot2)

babies <- read.csv("data.csv")
stopifnot(all(babies$extra_care == (babies$weight_grams < 1500)))

rd_fit <- function(data, cutoff = 1500, h = 160) {
  data$dist <- data$weight_grams - cutoff
  data$below <- as.integer(data$dist < 0)
  data <- data[abs(data$dist) < h, ]
  data$k <- 1 - abs(data$dist) / h
  lm_robust(development ~ below * dist, data = data, weights = k, se_type = "HC1")
}

main <- rd_fit(babies)
cat("Main estimate (bandwidth 160 g, triangular kernel)\n")
cat(sprintf("  Effect of extra care: %.3f points\n", main$coefficients["below"]))
cat(sprintf("  Robust SE: %.3f\n", main$std.error["below"]))
cat(sprintf("  95%% CI: (%.3f, %.3f), N = %d\n",
            main$conf.low["below"], main$conf.high["below"], main$nobs))

cat("\nSensitivity to the bandwidth\n")
for (bw in c(80, 120, 200, 240, 320)) {
  m <- rd_fit(babies, h = bw)
  cat(sprintf("  h = %3d: %6.3f (%.3f)\n", bw, m$coefficients["below"], m$std.error["below"]))
}

cat("\nPlacebo cutoffs\n")
for (cc in c(1300, 1700)) {
  m <- rd_fit(babies, cutoff = cc)
  cat(sprintf("  %d g: %6.3f (p = %.2f)\n", cc, m$coefficients["below"], m$p.value["below"]))
}

near <- subset(babies, abs(weight_grams - 1500) < 160)
p <- ggplot(near, aes(weight_grams, development, colour = factor(extra_care))) +
  geom_point(alpha = 0.25) +
  geom_smooth(aes(weight = 1 - abs(weight_grams - 1500) / 160), method = "lm", formula = y ~ x) +
  geom_vline(xintercept = 1500, linetype = "dashed") +
  labs(x = "Birth weight (g)", y = "Development at two", colour = "Extra care") +
  theme_minimal()
ggsave("rd_plot.png", p, width = 7, height = 4.5, dpi = 100)

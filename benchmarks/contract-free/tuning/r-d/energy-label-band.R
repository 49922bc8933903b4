library(estimatr)
library(ggplot2)

flats <- read.csv("data.csv")

cutoff <- 120
h <- 25

flats$dist <- flats$energy_use - cutoff
flats$D <- as.numeric(flats$dist >= 0)
local <- flats[abs(flats$dist) <= h, ]

# Sharp RD: local linear, uniform kernel, separate slopes
rd <- lm_robust(log_rent ~ D * dist, data = local, se_type = "HC1")

cat("Flats within the bandwidth:", nrow(local), "\n")
cat("Effect of the green label on log rent:", round(rd$coefficients["D"], 4), "\n")
cat("Robust standard error:", round(rd$std.error["D"], 4), "\n")
cat("95% CI:", round(rd$conf.low["D"], 4), "to", round(rd$conf.high["D"], 4), "\n")

p <- ggplot(local, aes(energy_use, log_rent, colour = factor(green_label))) +
  geom_point(alpha = 0.25) +
  geom_smooth(method = "lm", formula = y ~ x) +
  geom_vline(xintercept = cutoff, linetype = "dashed") +
  labs(x = "Modelled energy use (kWh/m2)", y = "Log rent", colour = "Green label") +
  theme_minimal()
ggsave("rd_plot.pdf", p, width = 7, height = 4.5)

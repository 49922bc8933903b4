library(estimatr)
library(ggplot2)

counties <- read.csv("data.csv")

cutoff <- 75
bw <- 8

counties$dist <- counties$ozone - cutoff
counties$kern <- pmax(0, 1 - abs(counties$dist) / bw)
near <- subset(counties, kern > 0)

# Sharp RD: the coefficient on plan_required is the jump at 75 ppb
rd <- lm_robust(emissions_change ~ plan_required + dist + plan_required:dist,
                data = near, weights = kern, se_type = "HC1")
summary(rd)

# Balance check: a predetermined covariate should not jump
balance <- lm_robust(factory_share ~ plan_required + dist + plan_required:dist,
                     data = near, weights = kern, se_type = "HC1")
tidy(balance)[2, c("outcome", "estimate", "std.error", "p.value")]

p <- ggplot(near, aes(ozone, emissions_change, colour = factor(plan_required))) +
  geom_point(alpha = 0.25) +
  geom_smooth(aes(weight = kern), method = "lm", formula = y ~ x) +
  geom_vline(xintercept = cutoff, linetype = "dashed") +
  labs(x = "Ozone (ppb)", y = "Change in emissions (%)", colour = "Plan required") +
  theme_minimal()
ggsave("rd_plot.pdf", p, width = 7, height = 4.5)

library(marginaleffects)

fires <- read.csv("data.csv")
fires$fuel_class <- factor(fires$fuel_class)

cat("Fires by fuel class and break:\n")
print(xtabs(~ fuel_class + fire_break, fires))

naive <- lm(log_burnt ~ fire_break, data = fires)
cat("\nUnadjusted difference (confounded):", round(coef(naive)[2], 4), "\n")

# Saturated model, then standardise over the whole sample
sat <- lm(log_burnt ~ fire_break * fuel_class, data = fires)

cat("\nEffect within each class:\n")
by_class <- avg_comparisons(sat, variables = "fire_break", by = "fuel_class", vcov = "HC2")
print(as.data.frame(by_class)[, c("fuel_class", "estimate", "std.error")])

ate <- avg_comparisons(sat, variables = "fire_break", vcov = "HC2")

cat(sprintf("\nAverage treatment effect on log area burnt: %.4f  [95%% CI %.4f, %.4f]\n",
            ate$estimate, ate$conf.low, ate$conf.high))
cat(sprintf("Equivalent to a %.1f%% change in area.\n", 100 * (exp(ate$estimate) - 1)))

library(sandwich)
library(lmtest)
library(broom)

staff <- read.csv("data.csv")

# The only open back-door path is coffee <- overtime -> sleep_debt -> systolic.
# Adjusting for sleep_debt closes it. canteen_spend is a collider and stays out.
specs <- list(
  "Unadjusted"            = systolic ~ coffee,
  "Sleep debt (main)"     = systolic ~ coffee + sleep_debt,
  "Overtime"              = systolic ~ coffee + overtime,
  "Sleep debt + overtime" = systolic ~ coffee + sleep_debt + overtime
)

results <- do.call(rbind, lapply(names(specs), function(name) {
  m <- lm(specs[[name]], data = staff)
  row <- subset(tidy(coeftest(m, vcov. = vcovHC(m, type = "HC3"))), term == "coffee")
  data.frame(model = name, estimate = row$estimate, robust_se = row$std.error)
}))
print(results, digits = 4, row.names = FALSE)

main <- results[results$model == "Sleep debt (main)", ]
cat(sprintf("\nDaily coffee changes systolic pressure by %.2f mmHg (95%% CI %.2f to %.2f).\n",
            main$estimate,
            main$estimate - 1.96 * main$robust_se,
            main$estimate + 1.96 * main$robust_se))

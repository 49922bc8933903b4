# Back-door path: pays_dividend <- company_age -> brand_awareness -> retail_share
# Adjusting for company_age and/or brand_awareness closes it.
# press_mentions is a collider (M-bias) and must not be adjusted for.

if (!require("pacman")) install.packages("pacman")
pacman::p_load(marginaleffects, sandwich)

co <- read.csv("data.csv")

raw_gap <- coef(lm(retail_share ~ pays_dividend, data = co))[["pays_dividend"]]
cat("Unadjusted difference:", round(raw_gap, 3), "\n\n")

# Regression adjustment, letting the effect vary with the covariates
outcome_model <- lm(retail_share ~ pays_dividend * (company_age + brand_awareness), data = co)
ate <- avg_comparisons(outcome_model, variables = "pays_dividend", vcov = "HC3")
print(ate)

cat("\nOther valid adjustment sets:\n")
for (v in c("company_age", "brand_awareness")) {
  m <- lm(reformulate(c("pays_dividend", v), "retail_share"), data = co)
  cat(sprintf("  %-16s %.3f\n", v, coef(m)[["pays_dividend"]]))
}

cat(sprintf("\nAverage treatment effect: %.2f percentage points (95%% CI %.2f to %.2f)\n",
            ate$estimate, ate$conf.low, ate$conf.high))

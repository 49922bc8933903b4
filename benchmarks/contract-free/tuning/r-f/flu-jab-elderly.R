suppressPackageStartupMessages(library(survey))

flu <- read.csv("data.csv")

# ---- Propensity score ----
ps_model <- glm(jab ~ chronic + distance + activity, family = binomial(link = "logit"), data = flu)
flu$ps <- fitted(ps_model)
print(summary(flu$ps))

# ---- Weights ----
flu$wt <- ifelse(flu$jab == 1, 1, flu$ps / (1 - flu$ps))
design <- svydesign(ids = ~1, weights = ~wt, data = flu)

# ---- Balance ----
cat("\nStandardised mean differences\n")
for (v in c("chronic", "distance", "activity")) {
  before <- coef(lm(reformulate("jab", v), data = flu))[2] / sd(flu[[v]])
  after  <- coef(lm(reformulate("jab", v), data = flu, weights = wt))[2] / sd(flu[[v]])
  cat(sprintf("  %-9s before %6.3f   after %6.3f\n", v, before, after))
}

# ---- Difference in weighted means ----
effect <- svyglm(ill_days ~ jab, design = design)

cat("\nAverage effect of the flu jab:", format(coef(effect)["jab"], digits = 4), "days\n")
cat("Standard error:", format(SE(effect)["jab"], digits = 3), "\n")
print(confint(effect)["jab", ])

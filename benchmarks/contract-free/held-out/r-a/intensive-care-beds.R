suppressPackageStartupMessages({
  library(dplyr)
  library(survey)
})

patients <- read.csv("data.csv")

# Step 1: propensity score, fitted once on all patients
ps_model <- glm(intensive_care ~ severity + oxygen, family = binomial(), data = patients)
patients$ps <- predict(ps_model, type = "response")

# Step 2: keep the region of overlap and form ATE weights
overlap <- patients %>%
  filter(ps >= 0.1, ps <= 0.9) %>%
  mutate(w = if_else(intensive_care == 1, 1 / ps, 1 / (1 - ps)))
cat("Kept", nrow(overlap), "of", nrow(patients), "patients\n\n")

design <- svydesign(ids = ~1, weights = ~w, data = overlap)

# Step 3: check balance after weighting
for (v in c("severity", "oxygen")) {
  b <- svyglm(reformulate("intensive_care", v), design = design)
  cat(sprintf("Weighted standardised difference in %s: %.3f\n", v, coef(b)[2] / sd(overlap[[v]])))
}

# Step 4: difference in normalised weighted means
effect <- svyglm(recovery ~ intensive_care, design = design)
cat("\n")
print(coef(summary(effect)))

cat(sprintf("\nTrimmed ATE of intensive care: %.3f points (SE = %.3f)\n",
            coef(effect)["intensive_care"], SE(effect)["intensive_care"]))

library(marginaleffects)

trial <- read.csv("data.csv")
covs <- c("first_pain", "leg_strength", "walk_speed")

# --- Baseline balance ---
balance <- do.call(rbind, lapply(covs, function(v) {
  tt <- t.test(trial[[v]] ~ trial$exercise)
  data.frame(variable = v, control = tt$estimate[[1]],
             exercise = tt$estimate[[2]], p = tt$p.value)
}))
print(balance, digits = 3)

# --- Unadjusted comparison, for reference ---
crude <- lm(pain ~ exercise, data = trial)
cat("\nUnadjusted difference in means:", round(coef(crude)[2], 2), "\n\n")

# --- Pre-specified analysis: separate slopes, averaged over all patients ---
model <- lm(pain ~ exercise * (first_pain + leg_strength + walk_speed), data = trial)
ate <- avg_comparisons(model, variables = "exercise", vcov = "HC2")
print(ate)

cat(paste0("Adjusted average treatment effect: ", round(ate$estimate, 2),
           " pain points (95% CI ", round(ate$conf.low, 2), " to ",
           round(ate$conf.high, 2), ")\n"))

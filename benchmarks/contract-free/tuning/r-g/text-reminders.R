library(estimatr)

trial <- read.csv("data.csv")

# Randomised within clinics at different odds, so include clinic fixed effects
fit <- lm_robust(doses_taken ~ reminders, fixed_effects = ~clinic,
                 data = trial, se_type = "HC1")

summary(fit)

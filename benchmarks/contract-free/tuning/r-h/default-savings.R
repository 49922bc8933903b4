library(estimatr)

users <- read.csv("data.csv")

# Lin (2013) estimator: centred covariates, fully interacted, HC2 errors.
# The round_ups row is the average treatment effect.
fit <- lm_lin(savings ~ round_ups,
              covariates = ~ card_payments + overdraft_days,
              data = users)

summary(fit)

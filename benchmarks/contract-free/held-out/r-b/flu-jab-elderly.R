# Inverse probability weighting (Hajek) for the ATE of the flu jab

set.seed(1)
flu <- read.csv("data.csv")
covs <- c("chronic", "distance", "activity")

ipw_weights <- function(d) {
  ps <- fitted(glm(jab ~ chronic + distance + activity, family = binomial, data = d))
  ifelse(d$jab == 1, 1 / ps, 1 / (1 - ps))
}

wdiff <- function(y, t, w) {
  weighted.mean(y[t == 1], w[t == 1]) - weighted.mean(y[t == 0], w[t == 0])
}

w <- ipw_weights(flu)
ate <- wdiff(flu$ill_days, flu$jab, w)

# Bootstrap, refitting the propensity score in each draw
B <- 300
draws <- replicate(B, {
  b <- flu[sample(nrow(flu), replace = TRUE), ]
  wdiff(b$ill_days, b$jab, ipw_weights(b))
})

ones <- rep(1, nrow(flu))
cat("Standardised mean differences\n")
print(round(cbind(
  before = sapply(flu[covs], function(x) wdiff(x, flu$jab, ones) / sd(x)),
  after = sapply(flu[covs], function(x) wdiff(x, flu$jab, w) / sd(x))
), 3))
cat("\nWeights range from", round(min(w), 2), "to", round(max(w), 2), "\n\n")

cat(sprintf("Unadjusted difference: %.3f days\n", wdiff(flu$ill_days, flu$jab, ones)))
cat(sprintf("IPW average treatment effect: %.3f days\n", ate))
cat(sprintf("Bootstrap SE (%d draws): %.3f\n", B, sd(draws)))
cat(sprintf("Percentile interval: [%.3f, %.3f]\n", quantile(draws, 0.025), quantile(draws, 0.975)))

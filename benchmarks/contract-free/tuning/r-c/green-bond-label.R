if (!require(Matching)) install.packages("Matching")
library(Matching)

bonds <- na.omit(read.csv("data.csv"))

# Propensity score, on the probability scale
pscore <- glm(green ~ maturity + issue_size + reserves,
              family = binomial(link = "logit"), data = bonds)$fitted.values

# Five nearest neighbours with replacement. The Abadie-Imbens standard error
# allows for controls being used more than once.
att <- Match(Y = bonds$yield_bp, Tr = bonds$green, X = pscore,
             estimand = "ATT", M = 5, replace = TRUE,
             BiasAdjust = FALSE, distance.tolerance = 0)
summary(att)

# Covariate means before and after matching
sapply(bonds[c("maturity", "issue_size", "reserves")], function(v) {
  c(green = mean(v[bonds$green == 1]),
    all_controls = mean(v[bonds$green == 0]),
    matched_controls = weighted.mean(v[att$index.control], att$weights))
})

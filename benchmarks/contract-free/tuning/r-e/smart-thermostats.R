suppressPackageStartupMessages(library(survey))

homes <- na.omit(read.csv("data.csv"))
covs <- c("floor_area", "holder_age", "insulation")

# Propensity score and ATE weights
ps_model <- glm(smart ~ floor_area + holder_age + insulation, family = binomial, data = homes)
homes$ps <- fitted(ps_model)
homes$w  <- ifelse(homes$smart == 1, 1 / homes$ps, 1 / (1 - homes$ps))
print(summary(homes$w))

# Standardised mean differences before and after weighting
smd <- function(x, w) {
  tr <- homes$smart == 1
  (weighted.mean(x[tr], w[tr]) - weighted.mean(x[!tr], w[!tr])) / sd(x)
}
print(round(cbind(raw      = sapply(homes[covs], smd, w = rep(1, nrow(homes))),
                  weighted = sapply(homes[covs], smd, w = homes$w)), 3))

# A weighted regression on the treatment alone is the difference in normalised means.
# Its sandwich standard error treats the weights as known, which is conservative.
design <- svydesign(ids = ~1, weights = ~w, data = homes)
ipw <- svyglm(gas_use ~ smart, design = design)

print(summary(ipw))
print(confint(ipw))

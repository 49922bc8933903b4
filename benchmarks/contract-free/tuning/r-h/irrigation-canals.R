if (!require(AER)) install.packages("AER")
if (!require(stargazer)) install.packages("stargazer")
library(AER)
library(stargazer)

farms <- read.csv("data.csv")
summary(farms)

# OLS benchmark (biased upward by farmer skill)
ols <- lm(grain_yield ~ irrigated + soil + altitude, data = farms)

# First stage and instrument strength
first <- lm(irrigated ~ canal_fall + own_sluice + soil + altitude, data = farms)
linearHypothesis(first, c("canal_fall = 0", "own_sluice = 0"),
                 vcov. = vcovHC(first, type = "HC1"))

# Preferred model: 2SLS with both instruments
iv_both <- ivreg(grain_yield ~ irrigated + soil + altitude |
                   canal_fall + own_sluice + soil + altitude, data = farms)

# One instrument at a time
iv_fall <- ivreg(grain_yield ~ irrigated + soil + altitude |
                   canal_fall + soil + altitude, data = farms)
iv_sluice <- ivreg(grain_yield ~ irrigated + soil + altitude |
                     own_sluice + soil + altitude, data = farms)

rse <- function(m) sqrt(diag(vcovHC(m, type = "HC1")))

stargazer(ols, iv_both, iv_fall, iv_sluice, type = "text", digits = 4,
          se = list(rse(ols), rse(iv_both), rse(iv_fall), rse(iv_sluice)),
          column.labels = c("OLS", "2SLS (main)", "Fall only", "Sluice only"),
          model.names = FALSE, keep.stat = "n")

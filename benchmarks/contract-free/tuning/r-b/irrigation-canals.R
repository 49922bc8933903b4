library(ivreg)
library(sandwich)
library(stargazer)

farms <- read.csv("data.csv")

ols <- lm(grain_yield ~ irrigated + soil + altitude, data = farms)

# 2SLS with both instruments; own_sluice is valid only given soil and altitude
iv_both <- ivreg(grain_yield ~ irrigated + soil + altitude |
                   canal_fall + own_sluice + soil + altitude, data = farms)

# Each instrument alone, as a check
iv_fall <- ivreg(grain_yield ~ irrigated + soil + altitude |
                   canal_fall + soil + altitude, data = farms)
iv_sluice <- ivreg(grain_yield ~ irrigated + soil + altitude |
                     own_sluice + soil + altitude, data = farms)

robust <- function(m) vcovHC(m, type = "HC1")

print(summary(iv_both, vcov. = robust, diagnostics = TRUE))

fits <- list(OLS = ols, `2SLS (main)` = iv_both, `Fall only` = iv_fall, `Sluice only` = iv_sluice)
comparison <- t(sapply(fits, function(m) {
  c(Estimate = coef(m)[["irrigated"]], SE = sqrt(diag(robust(m)))[["irrigated"]])
}))
stargazer(comparison, type = "text", digits = 4, title = "Coefficient on irrigated")

# ---------------------------------------------------------------
# Fine particles and asthma visits
#   instrument: upwind_hours (valid given cold)
#   fog_hours affects visits directly, so it is not an instrument
# ---------------------------------------------------------------
suppressPackageStartupMessages({
  library(AER)
  library(sandwich)
  library(lmtest)
})

towns <- read.csv("data.csv")
str(towns)

hc1 <- function(m) vcovHC(m, type = "HC1")

cat("\n--- First stage ---\n")
first <- lm(particles ~ upwind_hours + cold, data = towns)
print(coeftest(first, vcov. = hc1))

cat("\n--- Two-stage least squares ---\n")
iv_fit <- ivreg(asthma_visits ~ particles + cold | upwind_hours + cold, data = towns)
iv_tab <- coeftest(iv_fit, vcov. = hc1)
print(iv_tab)

cat("\n--- Comparisons ---\n")
iv_fog <- ivreg(asthma_visits ~ particles + cold + fog_hours | upwind_hours + cold + fog_hours,
                data = towns)
ols_fit <- lm(asthma_visits ~ particles + cold, data = towns)
cat("2SLS with fog as an extra control:", round(coef(iv_fog)["particles"], 4), "\n")
cat("OLS (confounded):", round(coef(ols_fit)["particles"], 4), "\n")

cat("\n=== Result ===\n")
cat("Visits per 100,000 for one more microgram:", round(iv_tab["particles", 1], 4), "\n")
cat("Robust standard error:", round(iv_tab["particles", 2], 4), "\n")

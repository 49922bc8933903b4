# Passive ownership and payout: instrumental variables
# Instrument: flow_exposure. Controls: log_assets, leverage.
# analysts affects payout directly, so it is not a valid instrument.

for (pkg in c("AER", "sandwich", "lmtest")) {
  if (!requireNamespace(pkg, quietly = TRUE)) install.packages(pkg)
}
suppressPackageStartupMessages({
  library(AER)
  library(sandwich)
  library(lmtest)
})

raw <- read.csv("data.csv")
needed <- c("payout", "passive_share", "flow_exposure", "log_assets", "leverage")
dat <- na.omit(raw[needed])
cat("Using", nrow(dat), "of", nrow(raw), "rows\n\n")

cat("--- Naive OLS (confounded) ---\n")
ols <- lm(payout ~ passive_share + log_assets + leverage, data = dat)
print(coeftest(ols, vcov = vcovHC(ols, type = "HC1")))

cat("--- First stage ---\n")
first <- lm(passive_share ~ flow_exposure + log_assets + leverage, data = dat)
first_tab <- coeftest(first, vcov = vcovHC(first, type = "HC1"))
print(first_tab)
cat("Robust first-stage F:", round(first_tab["flow_exposure", 3]^2, 1), "\n\n")

cat("--- 2SLS ---\n")
iv <- ivreg(payout ~ passive_share + log_assets + leverage |
              flow_exposure + log_assets + leverage, data = dat)
iv_tab <- coeftest(iv, vcov = vcovHC(iv, type = "HC1"))
print(iv_tab)

cat("Effect of one more point of index-fund ownership:",
    round(iv_tab["passive_share", 1], 4), "percentage points\n")
cat("Robust standard error:", round(iv_tab["passive_share", 2], 4), "\n")

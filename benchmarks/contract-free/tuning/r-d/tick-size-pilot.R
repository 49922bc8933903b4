library(data.table)
library(fixest)

dt <- fread("data.csv")

# Two-way fixed effects DiD. Volatility drifted apart for unrelated reasons,
# so it has to be held constant.
fit <- feols(spread_bp ~ wide_tick + volatility | ticker + month,
             data = dt, vcov = ~ticker)

summary(fit)
confint(fit, "wide_tick")

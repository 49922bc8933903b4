library(fixest)

hh <- read.csv("data.csv")

# Fixed-effects IV: exchange-rate gains instrument for remittances
iv_fe <- feols(child_hours ~ 1 | household + round | remittances ~ currency_gain,
               data = hh, cluster = ~household)

# Fixed-effects OLS, confounded by household shocks
ols_fe <- feols(child_hours ~ remittances | household + round,
                data = hh, cluster = ~household)

print(etable(iv_fe, ols_fe, headers = c("IV (preferred)", "OLS"), fitstat = ~ n + ivwald))

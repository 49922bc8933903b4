if (!require("fixest")) {
  install.packages("fixest")
  library(fixest)
}

bonds <- read.csv("data.csv")
bonds <- na.omit(bonds[, c("bond", "quarter", "currency_profit", "inventory", "trading_cost")])

# Two-way fixed effects OLS, for comparison only (inventory is endogenous)
ols <- feols(trading_cost ~ inventory | bond + quarter, data = bonds, cluster = ~bond)

# 2SLS: currency profits instrument for inventory
iv <- feols(trading_cost ~ 1 | bond + quarter | inventory ~ currency_profit,
            data = bonds, cluster = ~bond)

# First stage
summary(iv, stage = 1)

# Second stage: fit_inventory is the effect in basis points per million
summary(iv)

etable(ols, iv, headers = c("OLS", "2SLS"), fitstat = ~ n + ivwald)

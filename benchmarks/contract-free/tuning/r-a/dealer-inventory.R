# Panel IV: dealer inventory and bond trading costs
library(data.table)
library(lfe)

dt <- fread("data.csv")
dt <- na.omit(dt, cols = c("bond", "quarter", "currency_profit", "inventory", "trading_cost"))
cat("Observations:", nrow(dt), " Bonds:", uniqueN(dt$bond), "\n")

# Two-way fixed effects OLS, for reference
m_ols <- felm(trading_cost ~ inventory | bond + quarter | 0 | bond, data = dt)

# First stage
m_fs <- felm(inventory ~ currency_profit | bond + quarter | 0 | bond, data = dt)

# 2SLS
m_iv <- felm(trading_cost ~ 1 | bond + quarter | (inventory ~ currency_profit) | bond, data = dt)
print(summary(m_iv))

iv_row <- summary(m_iv)$coefficients[1, ]

cat("------------------------------------------------\n")
cat("First-stage coefficient :", format(coef(m_fs)[[1]], digits = 4), "\n")
cat("First-stage F           :", format(m_fs$ctval[[1]]^2, digits = 4), "\n")
cat("OLS with fixed effects  :", format(coef(m_ols)[[1]], digits = 4), "\n")
cat("IV effect (bp/million)  :", format(iv_row[[1]], digits = 4), "\n")
cat("Clustered SE (bond)     :", format(iv_row[[2]], digits = 4), "\n")
cat("------------------------------------------------\n")

library(data.table)
library(lfe)

dt <- fread("data.csv")
dt <- na.omit(dt, cols = c("bond", "quarter", "currency_profit", "inventory", "trading_cost"))

# Stage 1: inventory on currency profit, with bond and quarter effects
stage1 <- felm(inventory ~ currency_profit | bond + quarter | 0 | bond, data = dt)
cat("First-stage coefficient:", round(coef(stage1), 4), "\n")
cat("First-stage F:", round(stage1$ctval^2, 1), "\n\n")

dt[, inventory_hat := as.numeric(stage1$fitted.values)]

# Stage 2: trading cost on the exogenous part of inventory, clustered by bond
stage2 <- felm(trading_cost ~ inventory_hat | bond + quarter | 0 | bond, data = dt)
print(summary(stage2))

message(sprintf("One more million of inventory changes trading cost by %.3f bp (SE %.3f)",
                coef(stage2)["inventory_hat"], stage2$cse["inventory_hat"]))

library(fixest)

counties <- read.csv("data.csv")

bw <- 8
counties$run <- counties$ozone - 75
counties$kernel <- pmax(0, 1 - abs(counties$run) / bw)
near <- counties[counties$kernel > 0, ]

# Sharp RD: separate slopes, triangular weights, robust errors
rd <- feols(emissions_change ~ plan_required * run,
            data = near, weights = ~kernel, vcov = "hetero")

# With the predetermined covariate (should change little)
rd_cov <- feols(emissions_change ~ plan_required * run + factory_share,
                data = near, weights = ~kernel, vcov = "hetero")

# Balance: factory_share should not jump at the limit
balance <- feols(factory_share ~ plan_required * run,
                 data = near, weights = ~kernel, vcov = "hetero")

print(etable(list("Main" = rd, "With covariate" = rd_cov, "Balance" = balance), digits = 4))

bins <- aggregate(emissions_change ~ I(floor(run) + 0.5), data = near, FUN = mean)
plot(bins[[1]] + 75, bins[[2]], pch = 19,
     xlab = "Ozone (ppb)", ylab = "Change in emissions (%)")
abline(v = 75, lty = 2)

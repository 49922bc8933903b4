# Fuzzy regression discontinuity at a cell count of 350
if (!require("AER")) install.packages("AER")
library(AER)

pts <- read.csv("data.csv")
pts <- transform(pts, x = cell_count - 350, eligible = as.numeric(cell_count < 350))
loc <- subset(pts, abs(x) < 90)
loc$kw <- 1 - abs(loc$x) / 90

hc1 <- function(m) coeftest(m, vcov. = vcovHC(m, type = "HC1"))

first <- lm(started ~ eligible * x, data = loc, weights = kw)
reduced <- lm(ill_days ~ eligible * x, data = loc, weights = kw)
balance <- lm(age ~ eligible * x, data = loc, weights = kw)

jumps <- rbind("First stage (started)" = hc1(first)["eligible", ],
               "Reduced form (ill_days)" = hc1(reduced)["eligible", ],
               "Balance (age)" = hc1(balance)["eligible", ])
print(round(jumps, 4))

fuzzy <- ivreg(ill_days ~ started + x + eligible:x | eligible + x + eligible:x,
               data = loc, weights = kw)
res <- hc1(fuzzy)
print(res)

message(sprintf("LATE of starting therapy at once: %.3f ill days a year (robust SE = %.3f, n = %d)",
                res["started", "Estimate"], res["started", "Std. Error"], nrow(loc)))

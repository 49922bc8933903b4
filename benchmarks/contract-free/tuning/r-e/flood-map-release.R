library(lmtest)
library(sandwich)

sales <- read.csv("data.csv")
sales$post <- as.numeric(sales$sale_year == 2021)

# Cell means: note the shift in floor area along the estuary
aggregate(cbind(log_price, floor_area) ~ estuary + sale_year, data = sales, FUN = mean)

# Difference-in-differences on repeated cross-sections, holding floor area fixed.
# map_public is estuary x post, so its coefficient is the effect on log price.
model <- lm(log_price ~ map_public + estuary + post + floor_area, data = sales)

coeftest(model, vcov = vcovHC(model, type = "HC1", cluster = ~ward))

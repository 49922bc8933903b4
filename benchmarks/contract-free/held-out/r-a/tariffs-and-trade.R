library(sandwich)
library(lmtest)

flows <- read.csv("data.csv")

gravity <- lm(log_trade ~ tariff + log_distance + shared_language, data = flows)

# Two-way clustering, by exporter and by importer
V <- vcovCL(gravity, cluster = ~ exporter + importer, type = "HC1")
dof <- min(length(unique(flows$exporter)), length(unique(flows$importer))) - 1

coeftest(gravity, vcov. = V, df = dof)

if (!require(fixest)) install.packages("fixest")
library(fixest)

trade <- read.csv("data.csv")

# Pooled OLS, no exporter or importer effects, two-way clustered errors
gravity <- feols(log_trade ~ tariff + log_distance + shared_language,
                 data = trade, cluster = ~exporter + importer)

print(summary(gravity))
print(confint(gravity))

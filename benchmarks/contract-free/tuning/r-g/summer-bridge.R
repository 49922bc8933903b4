suppressPackageStartupMessages(library(Matching))

entrants <- read.csv("data.csv")
entrants <- entrants[complete.cases(entrants), ]

# Standardise both covariates over all rows
X <- scale(entrants[, c("placement_gap", "travel_cost")])

# Four nearest neighbours with replacement; Weight = 1 is inverse-variance
# scaling, i.e. Euclidean distance on the standardised columns.
# Match() reports the Abadie-Imbens standard error, which allows for reuse.
m <- Match(Y = entrants$credits, Tr = entrants$bridge, X = X,
           estimand = "ATE", M = 4, replace = TRUE, Weight = 1,
           BiasAdjust = FALSE, distance.tolerance = 1e-12)

summary(m)

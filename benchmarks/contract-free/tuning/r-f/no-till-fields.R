# Nearest-neighbour matching on the Mahalanobis distance,
# with Abadie-Imbens standard errors

if (!requireNamespace("Matching", quietly = TRUE)) {
  install.packages("Matching", repos = "https://cloud.r-project.org")
}
suppressPackageStartupMessages(library(Matching))

fields <- read.csv("data.csv")
X <- as.matrix(fields[, c("erodibility", "wet_days")])

naive <- t.test(soil_carbon ~ no_till, data = fields)
cat("Raw difference in means:", round(diff(naive$estimate), 3), "\n")

matched <- Match(
  Y = fields$soil_carbon,
  Tr = fields$no_till,
  X = X,
  estimand = "ATE",
  M = 2,
  Weight = 2,          # Mahalanobis
  replace = TRUE,
  BiasAdjust = FALSE,
  distance.tolerance = 0
)
summary(matched)

cat("Balance after matching (treated minus control):\n")
gaps <- X[matched$index.treated, ] - X[matched$index.control, ]
print(round(apply(gaps, 2, weighted.mean, w = matched$weights), 3))

cat(sprintf("\nATE of no-till: %.3f tonnes of carbon per hectare\n", matched$est[1]))
cat(sprintf("Abadie-Imbens SE: %.3f\n", matched$se))

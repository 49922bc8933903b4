if (!require("Matching")) {
  install.packages("Matching")
  library(Matching)
}

set.seed(1)
pe <- read.csv("data.csv")
pe <- na.omit(pe[, c("job_growth", "bought", "margin", "debt_ratio")])

# Match on the two screening ratios only (outsourcing is a mediator)
X <- as.matrix(pe[, c("margin", "debt_ratio")])

# 1:1 Mahalanobis matching with replacement; Abadie-Imbens standard error
matched <- Match(Y = pe$job_growth, Tr = pe$bought, X = X,
                 estimand = "ATT", M = 1, replace = TRUE, Weight = 2,
                 BiasAdjust = FALSE, distance.tolerance = 0)
summary(matched)

# Standardised mean differences before and after matching
t_rows <- pe$bought == 1
s <- apply(X[t_rows, ], 2, sd)
balance <- cbind(
  before = (colMeans(X[t_rows, ]) - colMeans(X[!t_rows, ])) / s,
  after = (colMeans(X[matched$index.treated, ]) - colMeans(X[matched$index.control, ])) / s
)
print(round(balance, 3))

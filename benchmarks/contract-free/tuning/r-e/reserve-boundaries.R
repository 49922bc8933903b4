if (!require("Matching", quietly = TRUE)) install.packages("Matching")
library(Matching)

plots <- read.csv("data.csv")

# bird_species is a collider: it is not used, and its gaps must not cost any rows
plots <- na.omit(plots[, c("cover_lost", "protected", "slope", "market_access")])
cat("Complete rows:", nrow(plots), "of which protected:", sum(plots$protected), "\n")

X <- as.matrix(plots[, c("slope", "market_access")])

# Weight = 1 scales each column by its standard deviation (Euclidean distance)
m <- Match(Y = plots$cover_lost, Tr = plots$protected, X = X,
           estimand = "ATT", M = 2, replace = TRUE, Weight = 1,
           BiasAdjust = FALSE, ties = TRUE, distance.tolerance = 1e-12)

# The AI standard error (Abadie-Imbens) allows for the reuse of controls
summary(m)

balance <- data.frame(
  protected       = colMeans(X[plots$protected == 1, ]),
  all_controls    = colMeans(X[plots$protected == 0, ]),
  matched_control = apply(X[m$index.control, ], 2, weighted.mean, w = m$weights)
)
print(round(balance, 2))

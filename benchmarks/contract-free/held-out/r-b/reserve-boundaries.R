if (!require(Matching)) install.packages("Matching", repos = "https://cloud.r-project.org")
library(Matching)

plots <- read.csv("data.csv")

# bird_species is measured after treatment and is not needed
plots <- na.omit(plots[, c("cover_lost", "protected", "slope", "market_access")])
X <- scale(as.matrix(plots[, c("slope", "market_access")]))

# Two nearest neighbours with replacement; Weight = 1 is the inverse-variance metric.
# Match() reports the Abadie-Imbens standard error, which allows for reuse of controls.
m <- Match(Y = plots$cover_lost, Tr = plots$protected, X = X,
           estimand = "ATT", M = 2, replace = TRUE, Weight = 1,
           BiasAdjust = FALSE, distance.tolerance = 1e-12)
summary(m)

bal <- MatchBalance(protected ~ slope + market_access, data = plots,
                    match.out = m, nboots = 0, ks = FALSE)

cat("\nATT of protection on tree cover lost:", round(as.numeric(m$est), 3), "percentage points\n")
cat("Abadie-Imbens SE:", round(m$se, 3), "\n")

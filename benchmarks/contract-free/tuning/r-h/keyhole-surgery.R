# Nearest-neighbour matching with replacement, Abadie-Imbens standard errors
if (!requireNamespace("Matching", quietly = TRUE)) {
  install.packages("Matching", repos = "https://cloud.r-project.org")
}
library(Matching)

surgery <- read.csv("data.csv")
X <- as.matrix(surgery[, c("frailty", "tumour_mm")])

naive <- with(surgery, mean(stay[keyhole == 1]) - mean(stay[keyhole == 0]))
cat("Raw difference in stay:", round(naive, 3), "days\n")

# Weight = 1 scales each covariate by its standard deviation
m <- Match(Y = surgery$stay, Tr = surgery$keyhole, X = X,
           estimand = "ATT", M = 1, replace = TRUE, Weight = 1,
           BiasAdjust = FALSE, distance.tolerance = 0)
summary(m)

bal <- MatchBalance(keyhole ~ frailty + tumour_mm, data = surgery,
                    match.out = m, nboots = 0, ks = FALSE)

cat("\nEffect of keyhole surgery on those who had it (ATT):", round(m$est[1], 3), "days\n")

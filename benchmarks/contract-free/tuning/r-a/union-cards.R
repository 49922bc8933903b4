# ATT of union membership: 3-nearest-neighbour Mahalanobis matching
if (!require(Matching)) install.packages("Matching")
library(Matching)

staff <- read.csv("data.csv")
X <- as.matrix(staff[, c("service", "commute")])

naive <- lm(log_wage ~ member, data = staff)
cat("Raw wage gap:", round(coef(naive)[["member"]], 4), "\n")

# Weight = 2 is the Mahalanobis metric; the SE is Abadie-Imbens, which allows for reuse
m <- Match(Y = staff$log_wage, Tr = staff$member, X = X,
           estimand = "ATT", M = 3, Weight = 2, replace = TRUE,
           BiasAdjust = FALSE, distance.tolerance = 0)
summary(m)

smd <- function(v) {
  s <- sd(v[staff$member == 1])
  c(before = (mean(v[staff$member == 1]) - mean(v[staff$member == 0])) / s,
    after  = weighted.mean(v[m$index.treated] - v[m$index.control], m$weights) / s)
}
cat("Standardised mean differences:\n")
print(round(t(apply(X, 2, smd)), 3))

cat("\nATT (log wage):", round(m$est[1, 1], 4), "\n")
cat("Abadie-Imbens SE:", round(m$se, 4), "\n")
cat("That is a wage premium of about ", round(100 * (exp(m$est[1, 1]) - 1), 1), "%\n", sep = "")

# ATT of a buy-out by 1-nearest-neighbour Mahalanobis matching with replacement

if (!require("Matching", quietly = TRUE)) {
  install.packages("Matching", repos = "https://cloud.r-project.org")
  library(Matching)
}

firms <- read.csv("data.csv")
covs <- c("margin", "debt_ratio")   # outsourcing is a mediator: do not match on it
firms <- firms[complete.cases(firms[, c("bought", "job_growth", covs)]), ]
X <- as.matrix(firms[, covs])

naive <- with(firms, mean(job_growth[bought == 1]) - mean(job_growth[bought == 0]))
cat("Raw difference in means:", round(naive, 3), "\n")

m <- Match(Y = firms$job_growth, Tr = firms$bought, X = X,
           estimand = "ATT", M = 1, replace = TRUE,
           Weight = 2, BiasAdjust = FALSE, distance.tolerance = 1e-10)
summary(m)

# Balance before and after
smd <- function(v, t, c) (mean(v[t]) - mean(v[c])) / sd(v[firms$bought == 1])
balance <- sapply(covs, function(v) c(
  before = smd(firms[[v]], firms$bought == 1, firms$bought == 0),
  after  = smd(firms[[v]], m$index.treated, m$index.control)
))
cat("Standardised mean differences:\n")
print(round(t(balance), 3))

cat(sprintf("\nATT on job growth: %.3f percentage points (Abadie-Imbens SE: %.3f)\n",
            m$est[1], m$se))

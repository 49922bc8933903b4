if (!require("fixest")) install.packages("fixest", repos = "https://cloud.r-project.org")
library(fixest)

df <- read.csv("data.csv")
df <- df[complete.cases(df[, c("hospital", "fined", "hours_to_call", "readmission_ratio")]), ]
df$x <- df$readmission_ratio - 1

# Local linear regression with a triangular kernel, clustered by hospital
run_rd <- function(h) {
  local <- df[abs(df$x) < h, ]
  local$w <- 1 - abs(local$x) / h
  feols(hours_to_call ~ fined * x, data = local, weights = ~w, cluster = ~hospital)
}

main <- run_rd(0.11)
print(summary(main))

ci <- confint(main)["fined", ]
cat("\n==== RESULT ====\n")
cat(sprintf("Effect of the penalty at the threshold: %.3f hours (clustered SE %.3f)\n",
            coef(main)["fined"], se(main)["fined"]))
cat(sprintf("95%% CI: [%.3f, %.3f]\n", ci[[1]], ci[[2]]))

cat("\nSensitivity to the bandwidth\n")
for (h in c(0.055, 0.08, 0.15, 0.22)) {
  m <- run_rd(h)
  cat(sprintf("  h = %.3f: %7.3f (%.3f), n = %d\n", h, coef(m)["fined"], se(m)["fined"], nobs(m)))
}

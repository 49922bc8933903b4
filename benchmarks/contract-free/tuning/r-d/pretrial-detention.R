library(lfe)

cases <- read.csv("data.csv")

# Judge-leniency design: instrument detention with the magistrate's past rate,
# within court.
iv_fit <- felm(weeks_worked ~ 1 | court | (detained ~ past_rate) | court, data = cases)

cat("---- First stage ----\n")
print(summary(iv_fit$stage1)$coefficients)

cat("\n---- Second stage ----\n")
print(summary(iv_fit))

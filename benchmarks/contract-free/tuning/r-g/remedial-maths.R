library(data.table)
library(estimatr)

dt <- fread("data.csv")

# confidence is measured after the outcome and is left out
dt <- na.omit(dt, cols = c("algebra", "placement", "remedial"))

dt[, run := placement - 50]
dt[, assigned := as.integer(run < 0)]
dt[, run_below := run * assigned]
dt[, tri := 1 - abs(run) / 14]
bw <- dt[tri > 0]

first_stage <- lm_robust(remedial ~ assigned + run + run_below,
                         data = bw, weights = tri, se_type = "HC1")
reduced_form <- lm_robust(algebra ~ assigned + run + run_below,
                          data = bw, weights = tri, se_type = "HC1")

# Fuzzy RD: scoring below 50 is the instrument for taking the course
fuzzy <- iv_robust(algebra ~ remedial + run + run_below | assigned + run + run_below,
                   data = bw, weights = tri, se_type = "HC1")

cat("First stage:\n")
print(first_stage)
cat("\nReduced form:\n")
print(reduced_form)
cat("\nFuzzy RD (2SLS):\n")
print(summary(fuzzy))

# ATT of a term abroad by inverse probability weighting

students <- na.omit(read.csv("data.csv"))

ipw_att <- function(d) {
  ps <- fitted(glm(abroad ~ marks + fees_owed, family = binomial, data = d))
  went <- d$abroad == 1
  odds <- ps / (1 - ps)
  mean(d$log_salary[went]) - weighted.mean(d$log_salary[!went], odds[!went])
}

att <- ipw_att(students)

# Bootstrap, refitting the propensity score in each draw
set.seed(42)
draws <- replicate(300, ipw_att(students[sample(nrow(students), replace = TRUE), ]))

raw_gap <- with(students, mean(log_salary[abroad == 1]) - mean(log_salary[abroad == 0]))

cat("Complete rows:", nrow(students), "of which abroad:", sum(students$abroad), "\n")
cat("Unadjusted difference:", round(raw_gap, 4), "\n")
cat("ATT (log salary):", round(att, 4), "\n")
cat("Bootstrap SE:", round(sd(draws), 4), "\n")
cat("95% percentile interval:", round(quantile(draws, c(0.025, 0.975)), 4), "\n")
cat("That is roughly", round(100 * (exp(att) - 1), 1), "percent of salary.\n")

# Average treatment effect of music lessons by normalised inverse probability weighting

library(boot)

kids <- read.csv("data.csv")
confounders <- c("parent_education", "crowding", "vocabulary")
kids <- na.omit(kids[, c("reasoning", "lessons", confounders)])

ipw_ate <- function(data, idx) {
  s <- data[idx, ]
  ps <- fitted(glm(lessons ~ parent_education + crowding + vocabulary,
                   family = binomial, data = s))
  treated <- s$lessons == 1
  weighted.mean(s$reasoning[treated], 1 / ps[treated]) -
    weighted.mean(s$reasoning[!treated], 1 / (1 - ps[!treated]))
}

# The logit is refitted in each draw, so the error reflects estimating the scores
set.seed(123)
bs <- boot(kids, ipw_ate, R = 300)

raw_gap <- with(kids, mean(reasoning[lessons == 1]) - mean(reasoning[lessons == 0]))

cat("Children with complete data:", nrow(kids), "\n")
cat("Unadjusted difference:      ", round(raw_gap, 3), "\n")
cat("IPW estimate of the ATE:    ", round(bs$t0, 3), "\n")
cat("Bootstrap standard error:   ", round(sd(bs$t), 3), "\n")
cat("95% percentile interval:    ", round(quantile(bs$t, c(0.025, 0.975)), 3), "\n")

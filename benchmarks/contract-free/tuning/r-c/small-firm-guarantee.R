# Fuzzy regression discontinuity at a credit score of 650
library(fixest)

CUTOFF <- 650
BANDWIDTH <- 70

firms <- read.csv("data.csv")
firms$score_c <- firms$credit_score - CUTOFF
firms$above <- as.integer(firms$score_c >= 0)
firms$score_above <- firms$score_c * firms$above

# new_equipment is a mediator: leaving it out gives the total effect
fuzzy_rd <- function(h) {
  feols(sales_growth ~ score_c + score_above | guarantee ~ above,
        data = firms[abs(firms$score_c) <= h, ], vcov = "hetero")
}

main <- fuzzy_rd(BANDWIDTH)

cat("=== First stage ===\n")
print(summary(main, stage = 1))

cat("\n=== Main result ===\n")
ci <- confint(main)["fit_guarantee", ]
cat(sprintf("Effect of the guarantee on sales growth: %.2f pp\n", coef(main)["fit_guarantee"]))
cat(sprintf("Robust SE: %.2f, 95%% CI %.2f to %.2f, n = %d\n",
            se(main)["fit_guarantee"], ci[[1]], ci[[2]], nobs(main)))

cat("\n=== Sensitivity to the bandwidth ===\n")
for (h in c(35, 50, 90, 110, 140)) {
  m <- fuzzy_rd(h)
  cat(sprintf("h = %3d: %6.2f (%.2f)\n", h, coef(m)["fit_guarantee"], se(m)["fit_guarantee"]))
}

cat("\n=== Placebo cutoffs (jump in sales growth) ===\n")
for (c0 in c(580, 720)) {
  p <- firms[abs(firms$credit_score - c0) < 70, ]
  p$x <- p$credit_score - c0
  p$z <- as.integer(p$x >= 0)
  m <- feols(sales_growth ~ z * x, data = p, vcov = "hetero")
  cat(sprintf("cutoff %d: %6.2f (%.2f)\n", c0, coef(m)["z"], se(m)["z"]))
}

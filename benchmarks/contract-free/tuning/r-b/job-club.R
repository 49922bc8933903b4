# ATT of the job club by inverse probability weighting
set.seed(1)
claimants <- read.csv("data.csv")
claimants <- claimants[complete.cases(claimants[c("earnings", "joined", "months_out", "last_pay")]), ]

att_weights <- function(d) {
  # applications comes after joining and stays out of the model
  ps <- fitted(glm(joined ~ months_out + last_pay, family = binomial, data = d))
  ifelse(d$joined == 1, 1, ps / (1 - ps))
}

ipw_att <- function(d, idx = seq_len(nrow(d))) {
  d <- d[idx, ]
  w <- att_weights(d)
  t <- d$joined == 1
  mean(d$earnings[t]) - weighted.mean(d$earnings[!t], w[!t])
}

naive <- with(claimants, mean(earnings[joined == 1]) - mean(earnings[joined == 0]))
cat(sprintf("Unadjusted difference: %.3f\n\n", naive))

w <- att_weights(claimants)
tr <- claimants$joined == 1
cat("Standardised mean differences\n")
for (v in c("months_out", "last_pay")) {
  x <- claimants[[v]]
  cat(sprintf("  %-11s before %6.3f   after %6.3f\n", v,
              (mean(x[tr]) - mean(x[!tr])) / sd(x[tr]),
              (mean(x[tr]) - weighted.mean(x[!tr], w[!tr])) / sd(x[tr])))
}

# The bootstrap refits the logit in every draw
bs <- boot::boot(claimants, ipw_att, R = 300)

cat(sprintf("\nATT (IPW): %.3f thousand\n", bs$t0))
cat(sprintf("Bootstrap SE: %.3f\n", sd(bs$t)))
cat(sprintf("95%% percentile interval: %.3f to %.3f\n", quantile(bs$t, 0.025), quantile(bs$t, 0.975)))

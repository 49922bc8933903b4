# Normalised inverse-probability weighting on the trimmed sample

set.seed(42)
pupils <- read.csv("data.csv")

ipw_trimmed <- function(d) {
  ps <- fitted(glm(fast_stream ~ entry_score + absences, family = binomial, data = d))
  keep <- ps >= 0.1 & ps <= 0.9
  y <- d$final_mark[keep]
  z <- d$fast_stream[keep]
  e <- ps[keep]
  mu1 <- weighted.mean(y, z / e)
  mu0 <- weighted.mean(y, (1 - z) / (1 - e))
  c(ate = mu1 - mu0, mu1 = mu1, mu0 = mu0, kept = sum(keep))
}

point <- ipw_trimmed(pupils)

# Bootstrap the whole procedure, so that the SE reflects the fitted scores
B <- 200
draws <- replicate(B, ipw_trimmed(pupils[sample(nrow(pupils), replace = TRUE), ])[["ate"]])

cat("Pupils kept after trimming:", point[["kept"]], "of", nrow(pupils), "\n")
cat("Weighted mean, fast stream:", format(point[["mu1"]], digits = 5), "\n")
cat("Weighted mean, other stream:", format(point[["mu0"]], digits = 5), "\n\n")
cat("Estimated effect:", format(point[["ate"]], digits = 4), "marks\n")
cat("Bootstrap std. error:", format(sd(draws), digits = 3), "\n")
cat("95% percentile interval:", round(quantile(draws, c(0.025, 0.975)), 2), "\n")

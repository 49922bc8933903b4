# ATT of a term abroad by inverse probability weighting
set.seed(2024)

raw <- read.csv("data.csv")
d <- na.omit(raw[, c("abroad", "log_salary", "marks", "fees_owed")])
message("Complete rows: ", nrow(d), " of ", nrow(raw))

att_weights <- function(data) {
  ps <- fitted(glm(abroad ~ marks + fees_owed, family = binomial, data = data))
  ifelse(data$abroad == 1, 1, ps / (1 - ps))
}

wdiff <- function(v, treat, w) {
  weighted.mean(v[treat == 1], w[treat == 1]) - weighted.mean(v[treat == 0], w[treat == 0])
}

w <- att_weights(d)
att <- wdiff(d$log_salary, d$abroad, w)

# Balance before and after weighting
balance <- t(sapply(c("marks", "fees_owed"), function(v) {
  s <- sd(d[[v]][d$abroad == 1])
  c(smd_before = wdiff(d[[v]], d$abroad, rep(1, nrow(d))) / s,
    smd_after = wdiff(d[[v]], d$abroad, w) / s)
}))
print(round(balance, 3))

# Bootstrap, refitting the propensity score in each draw
draws <- replicate(300, {
  b <- d[sample(nrow(d), replace = TRUE), ]
  wdiff(b$log_salary, b$abroad, att_weights(b))
})

cat(sprintf("\nATT (log points): %.4f\n", att))
cat(sprintf("Bootstrap SE:     %.4f\n", sd(draws)))
cat(sprintf("That is a salary change of about %.1f%%.\n", 100 * (exp(att) - 1)))

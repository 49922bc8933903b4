patients <- read.csv("data.csv")

estimate_effect <- function(d) {
  logit <- glm(intensive_care ~ severity + oxygen, data = d, family = binomial())
  p <- predict(logit, type = "response")

  # keep the region of overlap, without refitting
  keep <- p >= 0.1 & p <= 0.9
  a <- d$intensive_care[keep]
  y <- d$recovery[keep]
  p <- p[keep]

  w1 <- a / p
  w0 <- (1 - a) / (1 - p)
  c(effect = sum(w1 * y) / sum(w1) - sum(w0 * y) / sum(w0), kept = sum(keep))
}

point <- estimate_effect(patients)

# bootstrap the whole procedure, trimming included
set.seed(1)
draws <- replicate(200, {
  estimate_effect(patients[sample(nrow(patients), replace = TRUE), ])[["effect"]]
})

result <- data.frame(
  estimate  = point[["effect"]],
  std_error = sd(draws),
  ci_low    = point[["effect"]] - 1.96 * sd(draws),
  ci_high   = point[["effect"]] + 1.96 * sd(draws),
  n_kept    = point[["kept"]],
  n_total   = nrow(patients)
)
print(result, digits = 4, row.names = FALSE)

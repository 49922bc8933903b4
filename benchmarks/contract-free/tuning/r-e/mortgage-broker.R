loans <- read.csv("data.csv")

trimmed_ipw <- function(d, lower = 0.1, upper = 0.9) {
  p <- fitted(glm(broker ~ loan_to_value + years_with_bank + income,
                  family = binomial(), data = d))
  keep <- p >= lower & p <= upper
  d <- d[keep, ]
  p <- p[keep]

  mu1 <- sum(d$broker * d$rate_bp / p) / sum(d$broker / p)
  mu0 <- sum((1 - d$broker) * d$rate_bp / (1 - p)) / sum((1 - d$broker) / (1 - p))
  c(effect = mu1 - mu0, kept = sum(keep))
}

point <- trimmed_ipw(loans)

# Bootstrap the whole procedure, so the error reflects the logit and the trimming
set.seed(123)
B <- 200
boot_effects <- numeric(B)
for (b in seq_len(B)) {
  boot_effects[b] <- trimmed_ipw(loans[sample.int(nrow(loans), replace = TRUE), ])[["effect"]]
}

# Effect of using a broker, in basis points
data.frame(
  estimate    = round(point[["effect"]], 3),
  std_error   = round(sd(boot_effects), 3),
  n_kept      = point[["kept"]],
  n_set_aside = nrow(loans) - point[["kept"]]
)

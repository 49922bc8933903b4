# Doubly robust (AIPW) estimate of the average treatment effect

main <- function(path = "data.csv") {
  dat <- na.omit(read.csv(path))
  covs <- c("first_pain", "fitness", "sleep_hours")
  y <- dat$disability
  a <- dat$early_physio

  ps_model <- glm(reformulate(covs, "early_physio"), data = dat, family = binomial())
  e <- predict(ps_model, type = "response")

  outcome_formula <- reformulate(covs, "disability")
  mu1 <- predict(lm(outcome_formula, data = dat[a == 1, ]), newdata = dat)
  mu0 <- predict(lm(outcome_formula, data = dat[a == 0, ]), newdata = dat)

  psi <- mu1 - mu0 + a * (y - mu1) / e - (1 - a) * (y - mu0) / (1 - e)
  ate <- mean(psi)
  se <- sd(psi) / sqrt(length(psi))

  cat("Propensity scores:\n")
  print(summary(e))

  cat("\nOther estimators\n")
  cat("  Raw difference:       ", round(mean(y[a == 1]) - mean(y[a == 0]), 3), "\n")
  cat("  Regression adjustment:", round(mean(mu1 - mu0), 3), "\n")
  cat("  IPW:                  ",
      round(weighted.mean(y, a / e) - weighted.mean(y, (1 - a) / (1 - e)), 3), "\n\n")

  print(paste0("AIPW average treatment effect: ", round(ate, 3), " points (SE ", round(se, 3), ")"))
  invisible(list(ate = ate, se = se))
}

main()

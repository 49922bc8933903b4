#!/usr/bin/env Rscript
# Doubly robust (AIPW) estimate of the effect on the treated.
# `transfers` lies on the causal path and is deliberately left out.

aipw_att <- function(hh) {
  a <- hh$account
  y <- hh$log_consumption

  e  <- predict(glm(account ~ assets + walk_minutes, binomial, hh), type = "response")
  m1 <- predict(lm(log_consumption ~ assets + walk_minutes, hh[a == 1, ]), hh)
  m0 <- predict(lm(log_consumption ~ assets + walk_minutes, hh[a == 0, ]), hh)

  score <- a * (m1 - m0) + a * (y - m1) - (1 - a) * e / (1 - e) * (y - m0)
  att   <- sum(score) / sum(a)
  infl  <- (score - a * att) / mean(a)

  list(att = att, se = sd(infl) / sqrt(length(y)),
       regression_only = mean((m1 - m0)[a == 1]), e = e)
}

main <- function() {
  hh <- read.csv("data.csv")
  hh <- hh[complete.cases(hh[c("account", "assets", "walk_minutes", "log_consumption")]), ]
  fit <- aipw_att(hh)

  writeLines(c(
    sprintf("Households: %d (%d with an account)", nrow(hh), sum(hh$account)),
    sprintf("Propensity scores run from %.3f to %.3f", min(fit$e), max(fit$e)),
    sprintf("Raw difference in means: %.4f", diff(tapply(hh$log_consumption, hh$account, mean))),
    sprintf("Outcome regression only: %.4f", fit$regression_only),
    "",
    sprintf("Doubly robust ATT = %.4f, SE = %.4f", fit$att, fit$se),
    sprintf("That is about %.1f%% more consumption for account holders.", 100 * expm1(fit$att))
  ))
}

main()

# Event study of downgrades to junk (market model)

df <- read.csv("data.csv")

EST_WINDOW   <- c(-70, -11)
EVENT_WINDOW <- c(0, 2)

issuers <- sort(unique(df$issuer))
out <- data.frame(issuer = issuers, alpha = NA_real_, beta = NA_real_, car = NA_real_)

for (i in seq_along(issuers)) {
  one <- df[df$issuer == issuers[i], ]
  fit <- lm(equity_return ~ market_move, data = one,
            subset = trading_day >= EST_WINDOW[1] & trading_day <= EST_WINDOW[2])
  one$ar <- one$equity_return - predict(fit, one)
  in_event <- one$trading_day >= EVENT_WINDOW[1] & one$trading_day <= EVENT_WINDOW[2]

  out$alpha[i] <- coef(fit)[1]
  out$beta[i]  <- coef(fit)[2]
  out$car[i]   <- sum(one$ar[in_event])
}

n    <- nrow(out)
caar <- mean(out$car)
se   <- sd(out$car) / sqrt(n)

cat("Issuers:", n, "\n")
cat("Average beta:", round(mean(out$beta), 2), "\n")
cat("Mean cumulative abnormal return: ", round(caar, 3), "%\n", sep = "")
cat("Cross-sectional SE: ", round(se, 3), "%\n", sep = "")
cat("t-statistic:", round(caar / se, 2), "\n")
cat("Share of negative CARs:", round(mean(out$car < 0), 2), "\n")

hist(out$car, breaks = 15, col = "grey80", main = "CAR by issuer", xlab = "Percent")
abline(v = caar, lwd = 2, col = "red")

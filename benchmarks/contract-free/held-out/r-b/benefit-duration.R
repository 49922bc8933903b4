# Sharp regression discontinuity: longer benefit entitlement at age 50

library(sandwich)
library(lmtest)

dat <- read.csv("data.csv")

cutoff <- 50
h <- 4

# next_job_rating is post-treatment, so it is not used and its gaps cost no rows
dat <- dat[complete.cases(dat[, c("age", "long_benefit", "weeks_out")]), ]
dat$age_c <- dat$age - cutoff
stopifnot(all(dat$long_benefit == (dat$age >= cutoff)))

win <- subset(dat, abs(age_c) <= h)
cat("Rows in the window:", nrow(win), "(", sum(win$long_benefit == 0), "below,",
    sum(win$long_benefit == 1), "above )\n\n")

fit <- lm(weeks_out ~ long_benefit * age_c, data = win)
ct <- coeftest(fit, vcov = vcovHC(fit, type = "HC1"))
print(ct)

tau <- ct["long_benefit", "Estimate"]
se <- ct["long_benefit", "Std. Error"]
cat(sprintf("\nEffect of the longer entitlement at age 50: %.3f weeks\n", tau))
cat(sprintf("Robust standard error: %.3f\n", se))
cat(sprintf("95%% CI: [%.3f, %.3f]\n", tau - 1.96 * se, tau + 1.96 * se))

cat("\nSensitivity to the bandwidth\n")
for (b in c(2, 3, 5, 6, 8)) {
  m <- lm(weeks_out ~ long_benefit * age_c, data = dat[abs(dat$age_c) <= b, ])
  s <- sqrt(vcovHC(m, type = "HC1")[2, 2])
  cat(sprintf("  h = %d: %6.3f (%.3f), n = %d\n", b, coef(m)[2], s, nobs(m)))
}

cat("\nPlacebo cutoffs\n")
for (pc in c(45, 55)) {
  p <- dat[abs(dat$age - pc) <= h, ]
  p$x <- p$age - pc
  p$above <- as.integer(p$x >= 0)
  m <- lm(weeks_out ~ above * x, data = p)
  cat(sprintf("  age %d: %6.3f (%.3f)\n", pc, coef(m)["above"],
              sqrt(vcovHC(m, type = "HC1")["above", "above"])))
}

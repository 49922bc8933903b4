# Fuzzy regression discontinuity: remedial course -> college algebra mark
suppressPackageStartupMessages({
  library(AER)
  library(sandwich)
  library(lmtest)
})

cutoff <- 50
bw     <- 14

raw <- read.csv("data.csv")

# confidence is an outcome of both treatment and algebra, so it is left out
dat <- na.omit(raw[, c("algebra", "placement", "remedial")])
dat <- transform(dat, score = placement - cutoff, assigned = as.numeric(placement < cutoff))
dat <- subset(dat, abs(score) <= bw)
dat$score_below <- dat$score * dat$assigned

frd <- ivreg(algebra ~ remedial + score + score_below | assigned + score + score_below,
             data = dat)
res <- coeftest(frd, vcov = vcovHC(frd, type = "HC1"))

first   <- lm(remedial ~ assigned + score + score_below, data = dat)
reduced <- lm(algebra ~ assigned + score + score_below, data = dat)

cat("First stage\n")
print(coeftest(first, vcov = vcovHC(first, type = "HC1")))
cat("Reduced form\n")
print(coeftest(reduced, vcov = vcovHC(reduced, type = "HC1")))
cat("2SLS\n")
print(res)

cat(sprintf("LATE of the remedial course: %.2f points (robust SE = %.2f, n = %d)\n",
            res["remedial", 1], res["remedial", 2], nrow(dat)))

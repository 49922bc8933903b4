# Market-model event study of drug approvals (base R only)

d <- read.csv("data.csv")

est_window <- c(-80, -21)
evt_window <- c(-1, 1)

makers <- unique(d$maker)
car <- numeric(length(makers))
raw <- numeric(length(makers))

for (i in seq_along(makers)) {
  f <- d[d$maker == makers[i], ]
  est <- f[f$day >= est_window[1] & f$day <= est_window[2], ]
  evt <- f[f$day >= evt_window[1] & f$day <= evt_window[2], ]

  mm <- lm(stock_change ~ index_change, data = est)
  car[i] <- sum(evt$stock_change - predict(mm, evt))
  raw[i] <- sum(evt$stock_change)
}

n <- length(car)
caar <- mean(car)
se <- sd(car) / sqrt(n)

cat("Firms:", n, "\n")
cat("Raw three-day return, ignoring the market:", round(mean(raw), 3), "\n\n")
cat("Mean CAR[-1,+1]:", round(caar, 3), "percentage points\n")
cat("Cross-sectional SE:", round(se, 3), "\n")
cat("Share of firms with a positive CAR:", round(mean(car > 0), 2), "\n")

print(t.test(car))

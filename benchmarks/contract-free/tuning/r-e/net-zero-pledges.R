# Market-model event study of net-zero pledges

d <- read.csv("data.csv")

est_window   <- c(-70, -11)
event_window <- c(0, 3)

d$ar <- NA_real_
for (id in unique(d$manufacturer)) {
  rows <- d$manufacturer == id
  est  <- rows & d$session >= est_window[1] & d$session <= est_window[2]
  mm   <- lm(own_return ~ broad_return, data = d[est, ])
  d$ar[rows] <- d$own_return[rows] - predict(mm, newdata = d[rows, ])
}

car_over <- function(from, to) {
  w <- d[d$session >= from & d$session <= to, ]
  tapply(w$ar, w$manufacturer, sum)
}

car  <- car_over(event_window[1], event_window[2])
n    <- length(car)
caar <- mean(car)
se   <- sd(car) / sqrt(n)

cat("Average abnormal return by day:\n")
around <- subset(d, session >= -3 & session <= 5)
print(round(tapply(around$ar, around$session, mean), 3))

cat("\nNumber of firms      :", n, "\n")
cat("Mean CAR [0, +3]     :", sprintf("%.3f", caar), "percentage points\n")
cat("Cross-sectional SE   :", sprintf("%.3f", se), "\n")
cat("t statistic          :", sprintf("%.2f", caar / se), "\n")
cat("Share with CAR > 0   :", sprintf("%.0f%%", 100 * mean(car > 0)), "\n")

pre <- t.test(car_over(-10, -1))
cat(sprintf("\nPlacebo, days -10 to -1: %.3f (p = %.2f)\n", pre$estimate, pre$p.value))

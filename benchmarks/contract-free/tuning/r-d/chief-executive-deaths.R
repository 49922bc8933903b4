# Market-model event study of sudden CEO deaths (base R only)

px <- read.csv("data.csv")

EST_WINDOW   <- c(-90, -6)
EVENT_WINDOW <- c(0, 1)

px$ar <- NA_real_
for (f in unique(px$firm)) {
  rows <- px$firm == f
  train <- px[rows & px$day >= EST_WINDOW[1] & px$day <= EST_WINDOW[2], ]
  mm <- lm(firm_return ~ exchange_return, data = train)
  px$ar[rows] <- px$firm_return[rows] - predict(mm, px[rows, ])
}

ev <- subset(px, day >= EVENT_WINDOW[1] & day <= EVENT_WINDOW[2])
car <- tapply(ev$ar, ev$firm, sum)

n <- length(car)
caar <- mean(car)
se_caar <- sd(car) / sqrt(n)

cat("Average abnormal return by day:\n")
near <- subset(px, day >= -5)
aar <- tapply(near$ar, near$day, mean)
print(round(aar, 3))

cat("\nNumber of firms      :", n, "\n")
cat(sprintf("Mean CAR[0,+1]       : %.3f%%\n", caar))
cat(sprintf("Cross-sectional s.e. : %.3f\n", se_caar))
cat(sprintf("t statistic          : %.2f\n", caar / se_caar))
cat(sprintf("Median CAR           : %.3f%%\n", median(car)))
cat(sprintf("Share negative       : %.0f%%\n", 100 * mean(car < 0)))

plot(as.integer(names(aar)), cumsum(aar), type = "b",
     xlab = "Trading day", ylab = "Cumulative average abnormal return (%)")
abline(v = 0, h = 0, lty = 3)

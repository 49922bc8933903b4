# Market-model event study of drug approvals

stocks <- read.csv("data.csv")

estimation_window <- -80:-20
event_window <- 0:1

makers <- unique(stocks$maker)
CAR <- numeric(length(makers))
raw_return <- numeric(length(makers))

for (i in seq_along(makers)) {
  one <- stocks[stocks$maker == makers[i], ]
  mm <- lm(stock_change ~ index_change, data = one[one$day %in% estimation_window, ])
  ev <- one[one$day %in% event_window, ]
  CAR[i] <- sum(ev$stock_change - predict(mm, ev))
  raw_return[i] <- sum(ev$stock_change)
}

caar <- mean(CAR)
se_caar <- sd(CAR) / sqrt(length(CAR))

cat("Number of firms:", length(CAR), "\n")
cat("Mean raw return over the window:", round(mean(raw_return), 3), "\n")
cat("Mean cumulative abnormal return:", round(caar, 3), "percentage points\n")
cat("Cross-sectional standard error:", round(se_caar, 3), "\n")

print(t.test(CAR))

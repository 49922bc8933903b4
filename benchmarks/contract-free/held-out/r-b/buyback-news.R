# Event study of buy-back announcements (market model)

d <- read.csv("data.csv")

est_window <- c(-70, -11)
event_window <- c(0, 1)

firm_car <- function(x) {
  est <- x[x$day >= est_window[1] & x$day <= est_window[2], ]
  evt <- x[x$day >= event_window[1] & x$day <= event_window[2], ]
  mm <- lm(share_return ~ index_return, data = est)
  sum(evt$share_return - predict(mm, newdata = evt))
}

car <- sapply(split(d, d$company), firm_car)

n <- length(car)
caar <- mean(car)
se <- sd(car) / sqrt(n)

cat("Companies:               ", n, "\n")
cat("Mean CAR [0, +1]:        ", round(caar, 4), "percentage points\n")
cat("Cross-sectional SE:      ", round(se, 4), "\n")
cat("Median CAR:              ", round(median(car), 4), "\n")
cat("Share with positive CAR: ", round(mean(car > 0), 3), "\n")

t.test(car)

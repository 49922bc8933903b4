# Front-door estimate: hours_booked -> hours_given -> exam_mark
library(boot)

tutoring <- read.csv("data.csv")

front_door <- function(data, idx) {
  s <- data[idx, ]
  a <- coef(lm(hours_given ~ hours_booked, data = s))[["hours_booked"]]
  b <- coef(lm(exam_mark ~ hours_given + hours_booked, data = s))[["hours_given"]]
  a * b
}

set.seed(123)
boot(tutoring, front_door, R = 300)

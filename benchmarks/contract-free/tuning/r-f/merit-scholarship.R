library(lmtest)
library(sandwich)

students <- read.csv("data.csv")

# centre the score at the cutoff and keep a window of 10 points
students <- transform(students, score_c = exam_score - 70)
students <- subset(students, abs(score_c) < 10)

# separate lines on each side, triangular weights
model <- lm(credits ~ scholarship * score_c,
            data = students,
            weights = 1 - abs(score_c) / 10)

# the row for `scholarship` is the effect at the threshold
coeftest(model, vcov = vcovHC(model, type = "HC3"))

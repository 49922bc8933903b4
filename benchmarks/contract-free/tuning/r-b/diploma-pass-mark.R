library(estimatr)

d <- read.csv("data.csv")
d$score_c <- d$exit_score - 60

# Donut RD: drop scores within 1.5 of the mark, keep those within 10
donut <- subset(d, abs(score_c) > 1.5 & abs(score_c) <= 10)

fit <- lm_robust(log_earnings ~ diploma * score_c, data = donut, se_type = "HC1")

# The coefficient on diploma is the jump at the pass mark
summary(fit)

library(MatchIt)
library(marginaleffects)

kidney <- read.csv("data.csv")
kidney <- kidney[complete.cases(kidney), ]

# 4:1 nearest-neighbour matching on the logit propensity score, with replacement
m.out <- matchit(at_home ~ home_help + age + eyesight, data = kidney,
                 method = "nearest", distance = "glm", link = "logit",
                 estimand = "ATT", ratio = 4, replace = TRUE)
print(summary(m.out))

# One row per use of each patient; cluster on matched set and on patient
matched <- get_matches(m.out)
fit <- lm(quality ~ at_home, data = matched, weights = weights)

att <- avg_comparisons(fit, variables = "at_home", vcov = ~subclass + id,
                       newdata = subset(matched, at_home == 1))
print(att)

if (!require("survey", quietly = TRUE)) install.packages("survey")
library(survey)

kids <- read.csv("data.csv")
kids <- kids[complete.cases(kids), ]
cat("Complete rows:", nrow(kids), "\n")

# 1. Propensity score
ps_model <- glm(lessons ~ parent_education + crowding + vocabulary,
                family = binomial(link = "logit"), data = kids)
print(round(coef(summary(ps_model)), 4))
kids$ps <- predict(ps_model, type = "response")
print(tapply(kids$ps, kids$lessons, summary))

# 2. ATE weights, untrimmed
kids$ipw <- with(kids, lessons / ps + (1 - lessons) / (1 - ps))
design <- svydesign(ids = ~1, weights = ~ipw, data = kids)

# 3. Weighted balance
for (v in c("parent_education", "crowding", "vocabulary")) {
  b <- svyglm(reformulate("lessons", v), design = design)
  cat(sprintf("Weighted gap in %-17s %7.3f\n", v, coef(b)["lessons"]))
}

# 4. Difference in normalised weighted means
outcome <- svyglm(reasoning ~ lessons, design = design)

cat("\nATE of music lessons:", signif(coef(outcome)["lessons"], 4), "points\n")
cat("Std. error (sandwich, weights taken as known):", signif(SE(outcome)["lessons"], 4), "\n")
print(confint(outcome)["lessons", ])

library(marginaleffects)

students <- read.csv("data.csv")
students$faculty <- factor(students$faculty)

# Both arms are needed in every faculty
with(students, table(faculty, stipend))

# Naive comparison, confounded by faculty
coef(lm(months ~ stipend, data = students))

# Saturated model: one stipend effect for each faculty
fit <- lm(months ~ stipend * faculty, data = students)
avg_comparisons(fit, variables = "stipend", by = "faculty", vcov = "HC2")

# Average treatment effect over all students
avg_comparisons(fit, variables = "stipend", vcov = "HC2")

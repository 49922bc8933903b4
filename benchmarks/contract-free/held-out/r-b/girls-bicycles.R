# Free bicycles and girls' enrolment: difference-in-difference-in-differences

library(estimatr)

d <- read.csv("data.csv")
d$post <- ifelse(d$school_year >= 2007, 1, 0)

# Cell means
print(aggregate(enrolment ~ post + girls + scheme_district, data = d, FUN = mean))

# The three-way interaction is the effect of the bicycles
model <- lm_robust(enrolment ~ scheme_district * girls * post,
                   data = d, se_type = "HC1")
print(summary(model))

term <- "scheme_district:girls:post"
cat("\nTriple-difference estimate:", round(coef(model)[term], 2), "percentage points",
    paste0("(SE = ", round(model$std.error[term], 2), ")"), "\n")

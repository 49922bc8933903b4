library(lfe)

schools <- read.csv("data.csv")
schools$district <- factor(schools$district)
schools$school_year <- factor(schools$school_year)

# Panel IV: royalties instrument for spending, district and year fixed effects,
# standard errors clustered by district
fit <- felm(graduation ~ teacher_pay | district + school_year | (spending ~ royalties) | district,
            data = schools)

cat("First stage\n")
print(summary(fit$stage1)$coefficients)

cat("\nSecond stage\n")
print(summary(fit))

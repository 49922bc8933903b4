# Difference-in-differences: phone lockers and maths scores
library(plm)
library(lmtest)

raw <- read.csv("data.csv")
cat("Missing values by column:\n")
print(colSums(is.na(raw)))

vars <- c("school", "exam_year", "lockers", "maths", "parent_rating")
clean <- na.omit(raw[, vars])
panel <- pdata.frame(clean, index = c("school", "exam_year"))

# School and year fixed effects
fe <- plm(maths ~ lockers + parent_rating, data = panel,
          model = "within", effect = "twoways")

# Standard errors clustered by school
res <- coeftest(fe, vcov = vcovHC(fe, method = "arellano", type = "sss", cluster = "group"))
print(res)

message(sprintf("Rows used: %d of %d", nrow(clean), nrow(raw)))
cat(sprintf("DiD estimate: %.3f points (p = %.4f)\n", res["lockers", 1], res["lockers", 4]))

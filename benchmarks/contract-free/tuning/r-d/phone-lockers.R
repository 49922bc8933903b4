if (!require(plm)) install.packages("plm")
if (!require(lmtest)) install.packages("lmtest")

schools <- read.csv("data.csv")
print(colSums(is.na(schools)))

vars <- c("school", "exam_year", "lockers", "maths", "parent_rating")
schools <- schools[complete.cases(schools[vars]), ]

panel <- pdata.frame(schools, index = c("school", "exam_year"))

# Difference-in-differences with school and exam-year effects
twfe <- plm(maths ~ lockers + parent_rating, data = panel,
            model = "within", effect = "twoways")

# Standard errors clustered by school
tab <- coeftest(twfe, vcov = vcovHC(twfe, method = "arellano", type = "sss", cluster = "group"))
print(tab)

cat(paste0("Locking phones away changed mean maths scores by ",
           round(tab["lockers", 1], 2), " points.\n"))

# Event study: closure of small maternity wards and mean birth weight
library(fixest)

births <- read.csv("data.csv")

# complaints is a consequence of both closure and birth weight, so it is not
# used, and its missing values should not cost us any rows
needed <- c("catchment", "birth_year", "birth_weight", "small_ward")
births <- births[complete.cases(births[, needed]), ]
cat("Rows used:", nrow(births), "\n\n")

es <- feols(birth_weight ~ i(birth_year, small_ward, ref = 2005) | catchment + birth_year,
            data = births, cluster = ~catchment)
print(summary(es))

term <- "birth_year::2007:small_ward"
ci <- confint(es)[term, ]
cat(sprintf("\nEffect in 2007 (vs 2005): %.2f grams\n", coef(es)[term]))
cat(sprintf("Clustered SE: %.2f\n", se(es)[term]))
cat(sprintf("95%% CI: [%.2f, %.2f]\n", ci[[1]], ci[[2]]))

cat("\nJoint test of the pre-closure coefficients:\n")
wald(es, keep = "birth_year::200[1-4]")

iplot(es, main = "Ward closure and birth weight", xlab = "Year of birth", ylab = "Grams")

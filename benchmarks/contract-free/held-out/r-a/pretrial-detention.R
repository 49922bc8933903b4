# Judge-leniency IV for the effect of pretrial detention on employment
library(fixest)

cases <- read.csv("data.csv")
cat(nrow(cases), "cases,", length(unique(cases$magistrate)), "magistrates,",
    length(unique(cases$court)), "courts\n\n")

# 1. OLS benchmark (confounded)
ols <- feols(weeks_worked ~ detained | court, data = cases, cluster = ~court)

# 2. 2SLS, with the magistrate's past detention rate as the instrument
iv <- feols(weeks_worked ~ 1 | court | detained ~ past_rate, data = cases, cluster = ~court)

cat("First stage\n")
print(summary(iv, stage = 1))
cat("\nSecond stage\n")
print(summary(iv))

cat("\nOLS estimate:", round(coef(ols)["detained"], 3), "\n")
cat("IV estimate of detention on weeks worked:", round(coef(iv)["fit_detained"], 3),
    "(clustered SE", paste0(round(se(iv)["fit_detained"], 3), ")"), "\n")

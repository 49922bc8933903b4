# Average effect of collateral on the loan margin, adjusting for risk grade
library(marginaleffects)

loans <- read.csv("data.csv")

# renewal_score is a consequence of both treatment and outcome: leave it out
loans <- na.omit(loans[, c("margin_bp", "secured", "risk_grade")])
loans$risk_grade <- factor(loans$risk_grade)

cat("Overlap by grade:\n")
print(table(grade = loans$risk_grade, secured = loans$secured))

naive <- lm(margin_bp ~ secured, data = loans)
additive <- lm(margin_bp ~ secured + risk_grade, data = loans)
saturated <- lm(margin_bp ~ secured * risk_grade, data = loans)

# Average the within-grade differences over all loans
ate <- avg_comparisons(saturated, variables = "secured", vcov = "HC2")

cat(sprintf("\nRaw difference:          %7.2f bp\n", coef(naive)[["secured"]]))
cat(sprintf("Grade dummies only:      %7.2f bp\n", coef(additive)[["secured"]]))
cat(sprintf("ATE (standardisation):   %7.2f bp, 95%% CI [%.2f, %.2f]\n",
            ate$estimate, ate$conf.low, ate$conf.high))

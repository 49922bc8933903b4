# Stratified randomised trial of a social-norm sentence in tax reminders
library(estimatr)

bills <- read.csv("data.csv")
print(colSums(is.na(bills)))
bills <- na.omit(bills)

cat("\nShare given the new letter, by office:\n")
print(round(tapply(bills$new_letter, bills$tax_office, mean), 2))

fit <- lm_robust(days_to_pay ~ new_letter + helpline_minutes + factor(tax_office),
                 data = bills, se_type = "HC2")

result <- subset(tidy(fit), term == "new_letter")
print(result[, c("term", "estimate", "std.error", "p.value", "conf.low", "conf.high")])

print(paste("Estimated effect of the new letter:", round(result$estimate, 2), "days"))

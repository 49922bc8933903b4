library(sandwich)
library(lmtest)

pupils <- na.omit(read.csv("data.csv"))
pupils$post <- ifelse(pupils$test_year == 2015, 1, 0)

# Mean reading score by group and year
print(with(pupils, round(tapply(reading, list(trust = trust_school, year = test_year), mean), 1)))

# Difference-in-differences, adjusting for the change in family income.
# The coefficient on trust_school:post is the effect of uniforms.
model <- lm(reading ~ trust_school * post + family_income, data = pupils)

print(coeftest(model, vcov = vcovHC(model, type = "HC1", cluster = ~school)))

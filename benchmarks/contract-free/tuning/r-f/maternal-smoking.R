library(ivreg)
library(sandwich)

births <- read.csv("data.csv")

# Weighted 2SLS with both instruments; deprivation is needed for course_cancelled to be valid
m <- ivreg(birth_weight ~ deprivation | cigarettes | tax_relief + course_cancelled,
           data = births, weights = represents)

summary(m, vcov. = function(x, ...) vcovHC(x, type = "HC1"), diagnostics = TRUE)

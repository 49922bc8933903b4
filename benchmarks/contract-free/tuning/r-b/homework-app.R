library(lmtest)
library(sandwich)

pupils <- read.csv("data.csv")
colSums(is.na(pupils))

# Adjust for the background variables; teacher_report is recorded after the outcome
vars <- c("science", "uses_app", "parent_interest", "study_hours", "library_loans")
analysis <- na.omit(pupils[vars])
nrow(analysis)

model <- lm(science ~ uses_app + parent_interest + study_hours + library_loans, data = analysis)

coeftest(model, vcov = vcovHC(model, type = "HC3"))
coefci(model, parm = "uses_app", vcov. = vcovHC(model, type = "HC3"))

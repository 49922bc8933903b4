library(ivreg)
library(sandwich)
library(stargazer)

raw <- read.csv("data.csv")

# life_rating comes after the outcome, so it is neither a control
# nor a reason to drop a row.
d <- na.omit(raw[c("symptoms", "insured", "name_drawn")])

ols     <- lm(symptoms ~ insured, data = d)
first   <- lm(insured ~ name_drawn, data = d)
reduced <- lm(symptoms ~ name_drawn, data = d)
late    <- ivreg(symptoms ~ insured | name_drawn, data = d)

robust <- function(m) sqrt(diag(vcovHC(m, type = "HC1")))

stargazer(ols, first, reduced, late,
          type = "text",
          se = list(robust(ols), robust(first), robust(reduced), robust(late)),
          column.labels = c("Naive OLS", "First stage", "ITT", "2SLS (LATE)"),
          model.names = FALSE,
          keep.stat = "n",
          title = "Insurance and depressive symptoms",
          notes = "Robust standard errors. Column 4 is the effect for compliers.")

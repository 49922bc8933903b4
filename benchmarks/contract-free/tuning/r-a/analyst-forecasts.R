if (!require("stargazer")) install.packages("stargazer")
library(sandwich)
library(stargazer)

fc <- read.csv("data.csv")

# client_votes is measured afterwards and is not a control
needed <- c("optimism", "meeting_hours", "fee_ties", "analyst", "company")
fc <- fc[complete.cases(fc[needed]), needed]

unadjusted <- lm(optimism ~ meeting_hours, data = fc)
adjusted   <- lm(optimism ~ meeting_hours + fee_ties, data = fc)

twoway <- function(m) sqrt(diag(vcovCL(m, cluster = fc[c("analyst", "company")], type = "HC1")))

stargazer(unadjusted, adjusted, type = "text",
          se = list(twoway(unadjusted), twoway(adjusted)),
          column.labels = c("Unadjusted", "Preferred"),
          title = "Hours with management and forecast optimism",
          keep.stat = c("n", "rsq"), digits = 3,
          notes = "Standard errors clustered by analyst and company.")

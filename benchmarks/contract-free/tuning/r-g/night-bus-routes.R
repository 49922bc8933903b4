library(sandwich)
library(lmtest)

dat <- read.csv("data.csv")
dat$post <- as.integer(dat$survey_year == 2018)

# Repeated cross-section DiD. night_service equals near_depot x post;
# schooling accounts for the change in who lives in the neighbourhoods.
model <- lm(weekly_hours ~ night_service + near_depot + post + schooling, data = dat)

# The coefficient on night_service is the effect in hours per week
coeftest(model, vcov = vcovCL(model, cluster = ~neighbourhood, type = "HC1"))

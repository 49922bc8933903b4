library(estimatr)

dat <- read.csv("data.csv")

# Take-up by lottery arm
with(dat, prop.table(table(rebate_letter, heat_pump), margin = 1))

# Balance: the letter should be unrelated to the age of the house
t.test(house_age ~ rebate_letter, data = dat)

# First stage
first_stage <- lm_robust(heat_pump ~ rebate_letter + house_age, data = dat, se_type = "HC1")
summary(first_stage)

# 2SLS. electricity is a mediator, so it is left out; house_age is there for precision.
# The coefficient on heat_pump is the complier effect in tonnes of CO2.
late <- iv_robust(emissions ~ heat_pump + house_age | rebate_letter + house_age,
                  data = dat, se_type = "HC1")
summary(late)

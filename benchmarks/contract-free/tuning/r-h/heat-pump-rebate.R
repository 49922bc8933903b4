library(ivreg)
library(sandwich)

homes <- read.csv("data.csv")

# Take-up by arm of the lottery
with(homes, prop.table(table(rebate_letter, heat_pump), margin = 1))

# The letter is randomised, so 2SLS gives the effect for compliers
late <- ivreg(emissions ~ heat_pump + house_age + electricity |
                rebate_letter + house_age + electricity,
              data = homes)

summary(late, vcov. = function(m) vcovHC(m, type = "HC1"), diagnostics = TRUE)

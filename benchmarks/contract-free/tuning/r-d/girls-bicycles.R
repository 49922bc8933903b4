library(sandwich)
library(lmtest)

d <- read.csv("data.csv")
d$after <- ifelse(d$school_year >= 2007, 1, 0)

# Cell means behind the triple difference
with(d, ftable(round(tapply(enrolment,
                            list(scheme = scheme_district, girls = girls, after = after),
                            mean), 2)))

# Difference-in-difference-in-differences.
# The three-way interaction is the effect of the bicycles, in percentage points.
m <- lm(enrolment ~ scheme_district * girls * after, data = d)

coeftest(m, vcov = vcovCL(m, cluster = ~district, type = "HC1"))

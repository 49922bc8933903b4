# Difference-in-differences: the bag levy and beach litter
library(plm)
library(lmtest)

beaches <- read.csv("data.csv")
panel <- pdata.frame(beaches, index = c("county", "year"))

# County and year fixed effects
fe <- plm(litter ~ levy, data = panel, model = "within", effect = "twoways")

# Cluster-robust inference
robust <- coeftest(fe, vcov = vcovHC(fe, method = "arellano", type = "sss", cluster = "time"))
print(robust)

# Group means before and after
with(beaches, round(tapply(litter, list(levy_county = levy_county, post = year >= 2013), mean), 1))

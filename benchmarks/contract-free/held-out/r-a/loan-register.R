library(plm)
library(lmtest)

lenders <- read.csv("data.csv")
panel <- pdata.frame(lenders, index = c("lender", "year"))

# The panel is unbalanced; all lenders are kept
print(pdim(panel))

fe <- plm(bad_loans ~ in_register, data = panel, model = "within", effect = "twoways")

# Standard errors clustered by lender
print(coeftest(fe, vcov. = vcovHC(fe, method = "arellano", type = "sss", cluster = "group")))

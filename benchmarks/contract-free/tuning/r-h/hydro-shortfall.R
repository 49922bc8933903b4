# Panel IV: snow deficit as an instrument for the coal share
library(lfe)

prov <- read.csv("data.csv")
prov$province <- factor(prov$province)
prov$year <- factor(prov$year)

fe_ols <- felm(sulphur_dioxide ~ coal_share | province + year | 0 | province, data = prov)
first  <- felm(coal_share ~ snow_deficit | province + year | 0 | province, data = prov)
redf   <- felm(sulphur_dioxide ~ snow_deficit | province + year | 0 | province, data = prov)
fe_iv  <- felm(sulphur_dioxide ~ 1 | province + year | (coal_share ~ snow_deficit) | province,
               data = prov)

show <- function(label, m) {
  cat(sprintf("%-32s %8.4f  (SE %.4f)\n", label, coef(m)[1], m$cse[1]))
}

show("Fixed-effects OLS (confounded)", fe_ols)
show("First stage", first)
show("Reduced form", redf)
cat("First-stage F:", round((coef(first)[1] / first$cse[1])^2, 1), "\n\n")
show("2SLS effect of coal share", fe_iv)

cat("\nOne more point of coal changes sulphur dioxide by",
    round(coef(fe_iv)[1], 4), "micrograms per cubic metre.\n")

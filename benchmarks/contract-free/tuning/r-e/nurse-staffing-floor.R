if (!require(plm)) {
  install.packages("plm")
  library(plm)
}
library(lmtest)

hosp <- read.csv("data.csv")
panel <- pdata.frame(hosp, index = c("hospital", "year"))
print(pdim(panel))   # unbalanced; all hospitals are kept

# Two-way fixed effects difference-in-differences
fe <- plm(falls ~ floor_applies + nurse_hours, data = panel,
          model = "within", effect = "twoways")
res <- coeftest(fe, vcov = vcovHC(fe, type = "sss", cluster = "group"))
print(res)

# Were public hospitals already on a different trend before 2015?
before <- subset(hosp, year < 2015)
before$public_trend <- before$public * (before$year - 2014)
pt_fit <- plm(falls ~ public_trend, data = before, index = c("hospital", "year"),
              model = "within", effect = "twoways")
pt_res <- coeftest(pt_fit, vcov = vcovHC(pt_fit, type = "sss", cluster = "group"))
cat("Pre-trend test p-value:", round(pt_res[1, 4], 3), "\n\n")

cat("The staffing floor changed falls by", round(res["floor_applies", 1], 3),
    "per thousand bed-days.\n")

library(data.table)
library(lfe)

dt <- fread("data.csv")

# Raw means by group and year
print(dcast(dt, year ~ on_railway, value.var = "new_firms", fun.aggregate = mean))

# One railway-by-year dummy for every year but 2011
yrs <- setdiff(sort(unique(dt$year)), 2011)
for (y in yrs) {
  dt[, (paste0("rail_", y)) := as.integer(on_railway == 1 & year == y)]
}

fml <- as.formula(paste("new_firms ~", paste0("rail_", yrs, collapse = " + "),
                        "| municipality + year"))
model <- felm(fml, data = dt)

tab <- coef(summary(model, robust = TRUE))
print(round(tab, 4))

b <- tab["rail_2015", 1]
s <- tab["rail_2015", 2]
cat(sprintf("\nEffect of fibre in 2015 vs 2011: %.3f new firms per 10,000 (robust SE %.3f)\n", b, s))

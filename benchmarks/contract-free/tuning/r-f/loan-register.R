library(data.table)
library(fixest)

dt <- fread("data.csv")
print(dt[, .(lenders = uniqueN(lender), rows = .N, mean_bad_loans = mean(bad_loans)), by = cooperative])

## Two-way fixed effects on the unbalanced panel
twfe <- feols(bad_loans ~ in_register | lender + year, data = dt, cluster = ~lender)

## Robustness: a separate linear trend for co-operatives
dt[, coop_trend := cooperative * (year - 2008)]
trend <- feols(bad_loans ~ in_register + coop_trend | lender + year, data = dt, cluster = ~lender)

## Placebo: pretend the register opened in 2006, using pre-2008 data only
pre <- dt[year < 2008][, placebo := cooperative * (year >= 2006)]
placebo <- feols(bad_loans ~ placebo | lender + year, data = pre, cluster = ~lender)

print(etable(twfe, trend, placebo, headers = c("Main", "Group trend", "Placebo")))

## Year-by-year coefficients
dynamic <- feols(bad_loans ~ i(year, cooperative, ref = 2007) | lender + year,
                 data = dt, cluster = ~lender)
print(coeftable(dynamic))
iplot(dynamic, main = "Credit register and bad loans")

cat("\nDiD estimate:", round(coef(twfe)[["in_register"]], 3), "percentage points\n")
cat("Std. error (clustered by lender):", round(se(twfe)[["in_register"]], 3), "\n")

# Triple differences: free statins and heart admissions among pensioners

pkgs <- c("data.table", "fixest")
for (p in pkgs) {
  if (!requireNamespace(p, quietly = TRUE)) install.packages(p)
}
library(data.table)
library(fixest)

dt <- fread("data.csv")
cat("Missing values by column:\n")
print(colSums(is.na(dt)))

# claims_cost is a consequence of treatment and outcome: it is not used,
# and its gaps cost us no rows.
needed <- c("fund", "year", "admissions", "free_statins", "pensioner", "reforming")
dt <- na.omit(dt, cols = needed)
dt[, post := as.integer(year >= 2016)]

ddd <- feols(admissions ~ free_statins | fund^year + fund^pensioner + pensioner^year,
             data = dt, cluster = ~fund)

# Textbook version with interactions only
ddd_ols <- feols(admissions ~ reforming * pensioner * post, data = dt, cluster = ~fund)

# Plain DiDs: the first picks up bed closures, the second measures them
did_old <- feols(admissions ~ reforming:post | fund + year,
                 data = dt[pensioner == 1], cluster = ~fund)
did_young <- feols(admissions ~ reforming:post | fund + year,
                   data = dt[pensioner == 0], cluster = ~fund)

print(etable(ddd, ddd_ols, did_old, did_young,
             headers = c("DDD", "DDD (no FE)", "Pensioners", "Working age")))

b <- coef(ddd)[["free_statins"]]
s <- se(ddd)[["free_statins"]]
cat(sprintf("\nFree statins changed admissions by %.2f per 10,000 (clustered SE %.2f, N = %d)\n",
            b, s, nobs(ddd)))

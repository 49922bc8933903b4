library(data.table)
library(fixest)

dt <- fread("data.csv")

# Adoption is staggered and effects vary, so use the Sun-Abraham estimator.
# Never-treated monitors get a cohort far outside the sample.
dt[, cohort := fifelse(zone_year == 0, 10000L, as.integer(zone_year))]
print(dt[, .(monitors = uniqueN(monitor)), keyby = zone_year])

sa <- feols(nitrogen_dioxide ~ sunab(cohort, year) | monitor + year,
            data = dt, cluster = ~monitor)

cat("\nEffects by years since the zone began\n")
print(coeftable(sa))

att <- aggregate(sa, agg = "att")

# Static two-way fixed effects, shown only for contrast
twfe <- feols(nitrogen_dioxide ~ zone | monitor + year, data = dt, cluster = ~monitor)

cat("\nATT over all treated monitor-years:", format(att[1, 1], digits = 4), "ug/m3\n")
cat("Std. error (clustered by monitor):", format(att[1, 2], digits = 3), "\n")
cat("Static TWFE (biased here):", format(coef(twfe)[["zone"]], digits = 4), "\n")

iplot(sa, main = "Low-emission zones and roadside NO2", xlab = "Years since start")

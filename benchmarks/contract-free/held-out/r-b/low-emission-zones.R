# Low-emission zones and roadside NO2
library(data.table)
library(fixest)

dt <- fread("data.csv")
print(dt[, .(monitors = uniqueN(monitor)), keyby = zone_year])

# Sun & Abraham: one effect per cohort and relative year, never-treated as controls
dt[, cohort := fifelse(zone_year == 0, 10000, as.numeric(zone_year))]
sa <- feols(nitrogen_dioxide ~ sunab(cohort, year) | monitor + year,
            data = dt, cluster = ~monitor)

cat("\n--- Effects by years since the zone began ---\n")
print(round(coeftable(sa), 3))

cat("\n--- Mean effect over all treated monitor-years ---\n")
att <- aggregate(sa, agg = "att")
print(att)

# Plain TWFE is biased when effects vary over time; shown for reference
twfe <- feols(nitrogen_dioxide ~ zone | monitor + year, data = dt, cluster = ~monitor)
cat("\n--- Static two-way fixed effects, for reference ---\n")
print(coeftable(twfe))

png("event_study.png", width = 800, height = 500)
iplot(sa, main = "Low-emission zones and NO2", xlab = "Years since start")
invisible(dev.off())

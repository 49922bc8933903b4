library(estimatr)
library(broom)

trial <- read.csv("data.csv")

# Cluster-randomised trial. Adjust for baseline speed only:
# reading_minutes is a mediator and would absorb part of the effect.
adjusted <- lm_robust(words_per_minute ~ coached + starting_speed,
                      data = trial, clusters = school)

unadjusted <- lm_robust(words_per_minute ~ coached, data = trial, clusters = school)
baseline   <- lm_robust(starting_speed ~ coached, data = trial, clusters = school)

cols <- c("estimate", "std.error", "p.value", "conf.low", "conf.high")
tab <- do.call(rbind, lapply(list(baseline, unadjusted, adjusted), function(m) {
  subset(tidy(m), term == "coached")[cols]
}))
rownames(tab) <- c("Baseline balance", "Difference in means", "Baseline-adjusted (main)")
print(round(tab, 3))

cat(paste0("\nCoaching changes reading speed by ", round(coef(adjusted)[["coached"]], 2),
           " words a minute.\n"))

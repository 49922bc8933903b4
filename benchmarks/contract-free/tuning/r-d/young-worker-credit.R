# Triple-difference estimate of the payroll credit's effect on youth employment

if (!require("fixest")) install.packages("fixest")
library(fixest)

df <- read.csv("data.csv")
df$post <- as.integer(df$year >= 2012)

# Province-by-year effects absorb the mining boom, age-by-year effects absorb the
# common drift between age groups, province-by-age effects absorb level gaps.
ddd <- feols(employment ~ credit | province^year + young^year + province^young,
             data = df, cluster = ~province)
print(summary(ddd))

# For comparison: simple DiD within each age group
did_young <- feols(employment ~ refund_province:post | province + year,
                   data = subset(df, young == 1), cluster = ~province)
did_older <- feols(employment ~ refund_province:post | province + year,
                   data = subset(df, young == 0), cluster = ~province)
print(etable(ddd, did_young, did_older,
             headers = c("DDD", "Young only", "Forties only")))

ci <- confint(ddd)
cat(sprintf("\nEffect of the credit: %.3f percentage points\n", coef(ddd)["credit"]))
cat(sprintf("Clustered SE (province): %.3f\n", se(ddd)["credit"]))
cat(sprintf("95%% CI: [%.3f, %.3f]\n", ci[1, 1], ci[1, 2]))

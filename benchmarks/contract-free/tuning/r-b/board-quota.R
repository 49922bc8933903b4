# Board quota and women's share of senior managers: event study
library(fixest)

df <- read.csv("data.csv")

cat("Companies:", length(unique(df$company)), "\n")
print(table(df$filing_year, df$listed))

# Firms reacted to the announcement in 2007, so 2006 is the reference year
es <- feols(women_managers ~ i(filing_year, listed, ref = 2006) | company + filing_year,
            data = df, cluster = ~company)
print(summary(es))

term <- "filing_year::2010:listed"
ci <- confint(es)[term, ]

cat("\n--- Effect of the quota in 2010 (relative to 2006) ---\n")
cat(sprintf("Estimate:       %.3f percentage points\n", coef(es)[term]))
cat(sprintf("Clustered SE:   %.3f\n", se(es)[term]))
cat(sprintf("95%% CI:         [%.3f, %.3f]\n", ci[[1]], ci[[2]]))

cat("\nJoint test of the leads (2002-2005):\n")
wald(es, keep = "filing_year::200[2-5]")

# For comparison only: averages the post years and counts 2007 as untreated
static <- feols(women_managers ~ quota | company + filing_year, data = df, cluster = ~company)
cat(sprintf("\nStatic TWFE, for comparison: %.3f (%.3f)\n", coef(static)[1], se(static)[1]))

iplot(es, main = "Board quota", xlab = "Filing year")

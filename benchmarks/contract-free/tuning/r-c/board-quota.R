if (!require(fixest)) {
  install.packages("fixest", repos = "https://cloud.r-project.org")
  library(fixest)
}

df <- read.csv("data.csv")

# Event study. The reference year is 2006, since firms already reacted in 2007.
es <- feols(women_managers ~ i(filing_year, listed, ref = 2006) | company + filing_year,
            data = df, cluster = ~company)
print(summary(es))

target <- "filing_year::2010:listed"
cat("\nEffect in 2010 relative to 2006:", round(coef(es)[target], 3), "percentage points\n")
cat("Standard error (clustered by company):", round(se(es)[target], 3), "\n\n")

cat("Joint test of the 2002-2005 coefficients:\n")
pre <- wald(es, keep = "200[2-5]")

# Cross-check with the two years alone
two <- feols(women_managers ~ quota | company + filing_year,
             data = subset(df, filing_year %in% c(2006, 2010)), cluster = ~company)
cat("\nCheck, 2x2 comparison:", round(coef(two), 3), "\n")

png("event_study.png", width = 800, height = 500)
iplot(es, main = "Board quota and women in senior management", xlab = "Filing year")
invisible(dev.off())

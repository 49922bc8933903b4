# Event study of the carbon price floor

if (!requireNamespace("fixest", quietly = TRUE)) {
  install.packages("fixest", repos = "https://cloud.r-project.org")
}
library(fixest)

plants <- read.csv("data.csv")

# 2011 is the reference year because operators already reacted in 2012
es <- feols(intensity ~ i(year, mainland, ref = 2011) | station + year,
            data = plants, cluster = ~station)
print(summary(es))

cat("\nJoint test of the 2008-2010 leads:\n")
pre <- wald(es, keep = "year::(2008|2009|2010)")

term <- "year::2015:mainland"
b <- coef(es)[term]
s <- se(es)[term]

cat("\nEffect in 2015 relative to 2011\n")
cat("  Estimate:  ", round(b, 2), "g/kWh\n")
cat("  Std. error:", round(s, 2), "\n")

png("event_study.png", width = 800, height = 500)
iplot(es, main = "Carbon floor and emission intensity", xlab = "Year")
abline(v = 2012.5, lty = 3)
invisible(dev.off())

library(fixest)

panel <- read.csv("data.csv")

# Event study with 2011 as the reference year
es <- feols(new_firms ~ i(year, on_railway, ref = 2011) | municipality + year,
            data = panel, cluster = ~municipality)
summary(es)

# Are the pre-2011 coefficients jointly zero?
pre <- wald(es, keep = "year::(2007|2008|2009|2010)")

iplot(es, main = "Fibre and new firms", xlab = "Year")

# The answer: 2015 against 2011
coeftable(es)["year::2015:on_railway", ]

if (!require("lfe")) install.packages("lfe")
if (!require("stargazer")) install.packages("stargazer")
library(lfe)
library(stargazer)

pupils <- read.csv("data.csv")
pupils$campus <- factor(pupils$campus)

# Lottery check: winners and losers should look alike within a campus
bal <- felm(prior_score ~ won_place | campus, data = pupils)

# First stage and intention to treat
fs  <- felm(attended ~ won_place + prior_score | campus, data = pupils)
itt <- felm(maths ~ won_place + prior_score | campus, data = pupils)

# LATE: attendance instrumented by the offer; prior_score adds precision
late <- felm(maths ~ prior_score | campus | (attended ~ won_place), data = pupils)

stargazer(bal, fs, itt, late,
          type = "text",
          se = list(bal$rse, fs$rse, itt$rse, late$rse),
          column.labels = c("Balance", "First stage", "ITT", "2SLS"),
          keep.stat = "n",
          title = "Academy attendance and maths scores",
          notes = "Campus fixed effects; robust standard errors.")

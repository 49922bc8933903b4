suppressPackageStartupMessages({
  library(lfe)
  library(stargazer)
})

raw <- read.csv("data.csv", na.strings = c("", "NA"))

# One estimation sample for every step
needed <- c("later_score", "repeated", "strictness", "district", "assessor")
pupils <- raw[complete.cases(raw[, needed]), ]
message("Kept ", nrow(pupils), " of ", nrow(raw), " pupils")

# felm syntax: outcome ~ controls | fixed effects | (endogenous ~ instrument) | cluster
m_iv  <- felm(later_score ~ 1 | district | (repeated ~ strictness) | assessor, data = pupils)
m_fs  <- felm(repeated ~ strictness | district | 0 | assessor, data = pupils)
m_rf  <- felm(later_score ~ strictness | district | 0 | assessor, data = pupils)
m_ols <- felm(later_score ~ repeated | district | 0 | assessor, data = pupils)

stargazer(m_ols, m_fs, m_rf, m_iv,
          type = "text",
          title = "Repeating a year and later test scores",
          column.labels = c("OLS", "First stage", "Reduced form", "2SLS (main)"),
          keep.stat = "n",
          notes = "District fixed effects. Errors clustered by assessor.")

if (!requireNamespace("fixest", quietly = TRUE)) {
  install.packages("fixest", repos = "https://cloud.r-project.org")
}
library(fixest)

shares <- read.csv("data.csv")

# Main specification: volatility drifted apart between the boards for reasons
# unrelated to the tick, so it has to be held fixed.
m_main <- feols(spread_bp ~ wide_tick + volatility | ticker + month,
                data = shares, cluster = ~ticker)

# Without the control, to show how much the drift matters
m_raw <- feols(spread_bp ~ wide_tick | ticker + month,
               data = shares, cluster = ~ticker)

# Placebo: pretend that the grid changed in month 4, using months 1-6 only
pre <- shares[shares$month < 7, ]
pre$fake_tick <- pre$junior_board * (pre$month >= 4)
m_placebo <- feols(spread_bp ~ fake_tick + volatility | ticker + month,
                   data = pre, cluster = ~ticker)

print(etable(m_main, m_raw, m_placebo,
             headers = c("Main", "No control", "Placebo"), digits = 4))

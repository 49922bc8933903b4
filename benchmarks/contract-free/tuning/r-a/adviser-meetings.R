library(fixest)

df <- read.csv("data.csv")

# Naive comparison (attendance is self-selected)
ols <- feols(saving_rate ~ met_adviser | employer, data = df, vcov = "hetero")

# Intention to treat
itt <- feols(saving_rate ~ invited | employer, data = df, vcov = "hetero")

# 2SLS with the invitation as instrument; the lottery was run within employer
iv <- feols(saving_rate ~ 1 | employer | met_adviser ~ invited, data = df, vcov = "hetero")

print(summary(iv, stage = 1))

etable(ols, itt, iv, headers = c("Naive OLS", "ITT", "2SLS (LATE)"), digits = 4)

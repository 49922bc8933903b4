library(ivreg)
library(sandwich)
suppressMessages(library(stargazer))

calls <- read.csv("data.csv")

# stay_days comes after the outcome and is not adjusted for
needed <- c("recovery", "response_minutes", "crews_busy", "road_traffic")
calls <- calls[complete.cases(calls[, needed]), needed]

ols   <- lm(recovery ~ response_minutes + road_traffic, data = calls)
first <- lm(response_minutes ~ crews_busy + road_traffic, data = calls)
tsls  <- ivreg(recovery ~ response_minutes + road_traffic | crews_busy + road_traffic,
               data = calls)

hc1 <- function(m, ...) vcovHC(m, type = "HC1")

stargazer(ols, first, type = "text",
          se = list(sqrt(diag(hc1(ols))), sqrt(diag(hc1(first)))),
          column.labels = c("Naive OLS", "First stage"),
          keep.stat = c("n", "rsq"))

# 2SLS: the response_minutes row is the causal effect of one more minute
print(summary(tsls, vcov. = hc1, diagnostics = TRUE))

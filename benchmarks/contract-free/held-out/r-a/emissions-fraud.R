library(data.table)

dt <- fread("data.csv")

est_window <- c(-75, -15)
event_window <- c(-4, 0)

firm_car <- function(d) {
  fit <- lm(price_change ~ benchmark_change,
            data = d[session >= est_window[1] & session <= est_window[2]])
  ev <- d[session > event_window[1] & session <= event_window[2]]
  sum(ev$price_change - predict(fit, newdata = ev))
}

car <- dt[, .(car = firm_car(.SD)), by = defendant]

# Mean cumulative abnormal return, with a cross-sectional standard error
car[, .(firms = .N,
        mean_car = mean(car),
        se = sd(car) / sqrt(.N),
        t_stat = mean(car) / (sd(car) / sqrt(.N)))]

# Group-time difference-in-differences by hand, with a bootstrap over schools

meals <- read.csv("data.csv")

# One row per school, one column per year
Y     <- with(meals, tapply(attendance, list(school, school_year), mean))
start <- with(meals, tapply(first_year, school, max))
years <- as.integer(colnames(Y))

group_time <- function(Y, start) {
  out <- NULL
  for (g in sort(unique(start[start > 0]))) {
    for (t in years[years >= g]) {
      change <- Y[, as.character(t)] - Y[, as.character(g - 1)]
      out <- rbind(out, c(cohort = g, year = t, schools = sum(start == g),
                          att = mean(change[start == g]) - mean(change[start == 0])))
    }
  }
  as.data.frame(out)
}

overall <- function(cells) weighted.mean(cells$att, cells$schools)

cells <- group_time(Y, start)
print(cells, digits = 3, row.names = FALSE)

estimate <- overall(cells)

set.seed(1)
draws <- replicate(299, {
  i <- sample(nrow(Y), replace = TRUE)
  overall(group_time(Y[i, ], start[i]))
})

cat(sprintf("\nAverage effect on attendance in treated schools: %.3f percentage points\n", estimate))
cat(sprintf("Bootstrap standard error: %.3f\n", sd(draws)))
cat(sprintf("95%% interval: %.3f to %.3f\n", quantile(draws, 0.025), quantile(draws, 0.975)))

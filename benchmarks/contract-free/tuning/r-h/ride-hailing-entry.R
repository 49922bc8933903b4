# Staggered adoption: group-time effects against never-treated cities,
# with a city-level bootstrap for the standard error.

set.seed(42)
df <- read.csv("data.csv")

# One row per city, one column per year
Y <- tapply(df$log_licence, list(df$city, df$year), mean)
G <- tapply(df$launch_year, df$city, max)
years <- as.integer(colnames(Y))

group_time <- function(Y, G) {
  cells <- expand.grid(t = years, g = sort(unique(G[G > 0])))
  cells <- cells[cells$t >= cells$g, c("g", "t")]
  cells$att <- mapply(function(g, t) {
    change <- Y[, as.character(t)] - Y[, as.character(g - 1)]
    mean(change[G == g]) - mean(change[G == 0])
  }, cells$g, cells$t)
  cells$n <- sapply(cells$g, function(g) sum(G == g))
  cells
}

cells <- group_time(Y, G)
att <- weighted.mean(cells$att, cells$n)

boot <- replicate(499, {
  idx <- sample(nrow(Y), replace = TRUE)
  b <- group_time(Y[idx, ], G[idx])
  weighted.mean(b$att, b$n)
})

print(cells, row.names = FALSE, digits = 3)

cat("\nAverage effect on log licence price:", format(att, digits = 4), "\n")
cat("Bootstrap SE (cities resampled):", format(sd(boot), digits = 3), "\n")
cat("Implied change in price:", sprintf("%.1f%%", 100 * expm1(att)), "\n")

twfe <- lm(log_licence ~ app_active + factor(city) + factor(year), data = df)
cat("\nFor comparison, two-way fixed effects gives",
    format(coef(twfe)[["app_active"]], digits = 4), "\n")

for (pkg in c("lfe", "ggplot2")) {
  if (!require(pkg, character.only = TRUE)) {
    install.packages(pkg)
    library(pkg, character.only = TRUE)
  }
}

beach <- read.csv("data.csv")

# Two-way fixed effects difference-in-differences, clustered by county
did_fit <- felm(litter ~ levy | county + year | 0 | county, data = beach)
print(summary(did_fit))

# Do the two groups drift apart before the levy?
before <- subset(beach, year < 2013)
before$trend_gap <- before$levy_county * (before$year - 2012)
pretrend <- felm(litter ~ trend_gap | county + year | 0 | county, data = before)
cat("Pre-trend test, p-value:", round(pretrend$cpval[["trend_gap"]], 3), "\n")

cat("The levy changed litter by", round(coef(did_fit)[["levy"]], 2), "items per 100 m.\n")

means <- aggregate(litter ~ year + levy_county, data = beach, FUN = mean)
p <- ggplot(means, aes(year, litter, colour = factor(levy_county))) +
  geom_line() +
  geom_point() +
  geom_vline(xintercept = 2012.5, linetype = "dashed") +
  labs(y = "Items per 100 m", colour = "Levy county") +
  theme_minimal()
ggsave("litter_trends.png", p, width = 7, height = 4, dpi = 100)

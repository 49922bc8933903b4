pkgs <- c("sandwich", "lmtest")
for (p in pkgs) {
  if (!require(p, character.only = TRUE)) {
    install.packages(p)
    library(p, character.only = TRUE)
  }
}

roads <- read.csv("data.csv")
roads$dist <- roads$census_size - 1000

# Local linear RD with a triangular kernel and village-clustered errors
rd_estimate <- function(data, bw) {
  s <- data[abs(data$dist) < bw, ]
  s$w <- 1 - abs(s$dist) / bw
  m <- lm(off_farm_days ~ paved_road + dist + paved_road:dist, data = s, weights = w)
  tab <- coeftest(m, vcov = vcovCL(m, cluster = s$village, type = "HC1"))
  data.frame(bandwidth = bw,
             estimate = tab["paved_road", 1],
             se = tab["paved_road", 2],
             p = tab["paved_road", 4],
             adults = nrow(s),
             villages = length(unique(s$village)))
}

main <- rd_estimate(roads, 220)
cat("A paved road changes off-farm work by", format(round(main$estimate, 2), nsmall = 2),
    "days a year at the threshold\n")
cat("95% confidence interval:",
    paste(round(main$estimate + c(-1, 1) * qnorm(0.975) * main$se, 2), collapse = " to "), "\n")
cat("Based on", main$adults, "adults in", main$villages, "villages\n\n")

cat("Other bandwidths:\n")
others <- do.call(rbind, lapply(c(110, 165, 275, 330), rd_estimate, data = roads))
print(others, digits = 3, row.names = FALSE)

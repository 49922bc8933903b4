## Sharp regression discontinuity: special measures and pupils' marks

library(estimatr)

pupils <- read.csv("data.csv")
pupils$run <- pupils$performance - 40
stopifnot(all(pupils$special_measures == (pupils$run < 0)))

rd_fit <- function(data, bw, outcome = "mark") {
  w <- data[abs(data$run) <= bw, ]
  m <- lm_robust(reformulate("special_measures * run", outcome),
                 data = w, clusters = school, se_type = "stata")
  data.frame(bandwidth = bw,
             estimate = unname(m$coefficients["special_measures"]),
             se = unname(m$std.error["special_measures"]),
             p = unname(m$p.value["special_measures"]),
             pupils = nrow(w),
             schools = length(unique(w$school)))
}

main <- rd_fit(pupils, 11)
cat("MAIN RESULT (bandwidth 11)\n")
cat(sprintf("Special measures change marks by %.2f points (school-clustered SE = %.2f)\n",
            main$estimate, main$se))
cat(sprintf("%d pupils in %d schools\n", main$pupils, main$schools))

cat("\nSensitivity to the bandwidth\n")
print(do.call(rbind, lapply(c(6, 8, 14, 18, 22), rd_fit, data = pupils)),
      digits = 3, row.names = FALSE)

cat("\nBalance check: earlier mark should not jump\n")
print(rd_fit(pupils, 11, "earlier_mark"), digits = 3, row.names = FALSE)

cat("\nPlacebo cutoffs\n")
for (fake in c(28, 52)) {
  tmp <- transform(pupils, run = performance - fake,
                   special_measures = as.integer(performance < fake))
  r <- rd_fit(tmp, 11)
  cat(sprintf("  cutoff %d: %.2f (%.2f)\n", fake, r$estimate, r$se))
}

means <- aggregate(mark ~ school + performance, pupils, mean)
plot(means$performance, means$mark, pch = 16, col = "grey50",
     xlab = "Performance index", ylab = "School mean mark")
abline(v = 40, lty = 2)

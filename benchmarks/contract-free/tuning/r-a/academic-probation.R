if (!require("estimatr")) install.packages("estimatr")
library(estimatr)

students <- read.csv("data.csv")

# school_rank is not needed, so its gaps should not cost us any rows
students <- students[complete.cases(students[, c("credits_taken", "grade_average", "probation")]), ]
students$dist <- students$grade_average - 2

rd_fit <- function(data, h, outcome = "credits_taken", cut = 0) {
  data$r <- data$dist - cut
  data$below <- as.integer(data$r < 0)
  data$y <- data[[outcome]]
  data <- data[abs(data$r) < h, ]
  data$kw <- 1 - abs(data$r) / h
  lm_robust(y ~ below * r, data = data, weights = kw, se_type = "HC1")
}

main <- rd_fit(students, 0.45)
print(summary(main))

cat("\n==== Main result ====\n")
cat("Effect of probation at the threshold:", round(main$coefficients["below"], 3), "credits\n")
cat("Robust SE:", round(main$std.error["below"], 3), "\n")
cat("95% CI:", round(main$conf.low["below"], 3), "to", round(main$conf.high["below"], 3), "\n")
cat("Students in window:", main$nobs, "\n")

cat("\n==== Bandwidth sensitivity ====\n")
for (h in c(0.2, 0.3, 0.6, 0.75, 0.9)) {
  f <- rd_fit(students, h)
  cat(sprintf("h = %.2f: %7.3f (%.3f)\n", h, f$coefficients["below"], f$std.error["below"]))
}

cat("\n==== Placebo cutoffs ====\n")
for (k in c(-0.5, 0.5)) {
  f <- rd_fit(students, 0.45, cut = k)
  cat(sprintf("GPA %.1f: %7.3f (%.3f)\n", 2 + k, f$coefficients["below"], f$std.error["below"]))
}

bal <- rd_fit(students, 0.45, outcome = "school_rank")
cat(sprintf("\nBalance check, jump in school rank: %.3f (p = %.3f)\n",
            bal$coefficients["below"], bal$p.value["below"]))

# Total effect of remote work on log pay
library(sandwich)
library(lmtest)

staff <- read.csv("data.csv")

# Back-door path: remote <- experience -> job_level -> log_pay.
# solo_hours is a mediator and is not adjusted for.
specs <- list(
  "Unadjusted"      = log_pay ~ remote,
  "Experience"      = log_pay ~ remote + experience,
  "Job level"       = log_pay ~ remote + job_level,
  "All pre-treatment" = log_pay ~ remote + experience + job_level + forum_posts
)

results <- do.call(rbind, lapply(names(specs), function(nm) {
  m <- lm(specs[[nm]], data = staff)
  ct <- coeftest(m, vcov = vcovHC(m, type = "HC3"))
  data.frame(model = nm, estimate = ct["remote", 1], se = ct["remote", 2], r2 = summary(m)$r.squared)
}))
print(results, digits = 3, row.names = FALSE)

preferred <- results[results$model == "All pre-treatment", ]
cat(sprintf("\nAverage treatment effect of remote work: %.4f log points (about %.1f%%)\n",
            preferred$estimate, 100 * expm1(preferred$estimate)))

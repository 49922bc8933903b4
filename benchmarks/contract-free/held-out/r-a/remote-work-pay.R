if (!require(estimatr)) install.packages("estimatr")
library(estimatr)
library(broom)

staff <- read.csv("data.csv")

# Back-door path: remote <- experience -> job_level -> log_pay.
# Adjusting for experience closes it, and job_level adds precision.
# forum_posts is a collider and solo_hours a mediator, so both stay out.
fits <- list(
  "Unadjusted" = lm_robust(log_pay ~ remote, data = staff),
  "Experience only" = lm_robust(log_pay ~ remote + experience, data = staff),
  "Job level only" = lm_robust(log_pay ~ remote + job_level, data = staff),
  "Both, interacted (preferred)" = lm_lin(log_pay ~ remote,
                                          covariates = ~ experience + job_level, data = staff)
)

results <- do.call(rbind, lapply(names(fits), function(name) {
  row <- subset(tidy(fits[[name]]), term == "remote")
  data.frame(model = name, row[, c("estimate", "std.error", "conf.low", "conf.high")])
}))
print(results, digits = 3, row.names = FALSE)

message(sprintf("\nAverage effect of remote work on log pay: %.4f", results$estimate[4]))

library(estimatr)

schools <- read.csv("data.csv")
str(schools)

# Is the instrument relevant?
stage1 <- lm_robust(class_size ~ birth_surplus + newcomers + noise_level,
                    data = schools, se_type = "HC1")
cat("\nFirst-stage F:", round(stage1$statistic["birth_surplus"]^2, 1), "\n\n")

# Two-stage least squares
tsls <- iv_robust(reading ~ class_size + newcomers + noise_level |
                    birth_surplus + newcomers + noise_level,
                  data = schools, se_type = "HC1")
print(summary(tsls))

# OLS for comparison
naive <- lm_robust(reading ~ class_size + newcomers + noise_level,
                   data = schools, se_type = "HC1")

cat("\nEffect of one more pupil on reading (IV):", round(coef(tsls)["class_size"], 3), "points\n")
cat("95% CI:", round(tsls$conf.low["class_size"], 3), "to", round(tsls$conf.high["class_size"], 3), "\n")
cat("OLS would have given:", round(coef(naive)["class_size"], 3), "\n")

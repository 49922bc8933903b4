# Effect of an opioid prescription on sick leave: doctor-leniency IV design

if (!require(fixest)) install.packages("fixest")
library(fixest)

df <- read.csv("data.csv")

# pain_later is a collider, so it is neither a control nor a reason to drop rows
needed <- c("sick_days", "opioid", "usual_share", "hospital", "doctor")
d <- df[complete.cases(df[, needed]), needed]
cat("Rows used:", nrow(d), "of", nrow(df), "\n")
cat("Doctors:", length(unique(d$doctor)), "\n\n")

# Naive OLS, confounded by unrecorded pain
ols <- feols(sick_days ~ opioid | hospital, data = d, cluster = ~doctor)

# First stage
fs <- feols(opioid ~ usual_share | hospital, data = d, cluster = ~doctor)
cat("Cluster-robust first-stage F:", round(tstat(fs)[["usual_share"]]^2, 1), "\n\n")

# 2SLS
iv <- feols(sick_days ~ 1 | hospital | opioid ~ usual_share, data = d, cluster = ~doctor)

print(etable(ols, fs, iv, headers = c("OLS", "First stage", "2SLS")))

ci <- confint(iv)["fit_opioid", ]
cat(sprintf("\nEffect of an opioid on sick leave: %.3f days (clustered SE %.3f)\n",
            coef(iv)["fit_opioid"], se(iv)["fit_opioid"]))
cat(sprintf("95%% CI: [%.3f, %.3f]\n", ci[[1]], ci[[2]]))

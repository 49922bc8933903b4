# Effect of coal share on sulphur dioxide
# 2SLS with province and year fixed effects, snow deficit as the instrument

if (!require("fixest")) install.packages("fixest", repos = "https://cloud.r-project.org")
library(fixest)

df <- read.csv("data.csv")
cat("Rows:", nrow(df), " Provinces:", length(unique(df$province)), "\n\n")

# Naive two-way fixed effects (confounded by industrial cycles)
ols <- feols(sulphur_dioxide ~ coal_share | province + year,
             data = df, cluster = ~province)

# Instrumental variables
iv <- feols(sulphur_dioxide ~ 1 | province + year | coal_share ~ snow_deficit,
            data = df, cluster = ~province)

# Reduced form
rf <- feols(sulphur_dioxide ~ snow_deficit | province + year,
            data = df, cluster = ~province)

cat("--- First stage ---\n")
print(summary(iv, stage = 1))
print(fitstat(iv, "ivwald"))

cat("\n--- Comparison ---\n")
print(etable(ols, rf, iv, headers = c("OLS", "Reduced form", "2SLS")))

b  <- coef(iv)["fit_coal_share"]
s  <- se(iv)["fit_coal_share"]
ci <- confint(iv)["fit_coal_share", ]

cat(sprintf("\nEffect of one more point of coal: %.4f micrograms per cubic metre\n", b))
cat(sprintf("Clustered SE (province): %.4f\n", s))
cat(sprintf("95%% CI: [%.4f, %.4f]\n", ci[[1]], ci[[2]]))

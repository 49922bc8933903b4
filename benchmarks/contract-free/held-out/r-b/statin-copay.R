library(dplyr)
library(fixest)

# ---- Data ----
df <- read.csv("data.csv") %>%
  select(fund, year, admissions, free_statins, pensioner, reforming) %>%
  filter(if_all(everything(), ~ !is.na(.x))) %>%
  mutate(post = as.integer(year >= 2016))

cat("Observations:", nrow(df), " Funds:", n_distinct(df$fund), "\n\n")

df %>%
  group_by(reforming, pensioner, post) %>%
  summarise(mean_admissions = mean(admissions), n = n(), .groups = "drop") %>%
  print()

# ---- Triple differences ----
# fund x year absorbs bed closures, pensioner x year the common drift between
# age groups, and fund x pensioner the level differences.
# claims_cost is a consequence of the outcome and stays out.
ddd <- feols(admissions ~ free_statins | fund^year + pensioner^year + fund^pensioner,
             data = df, cluster = ~fund)
print(summary(ddd))

# ---- Comparisons ----
did_pens <- feols(admissions ~ free_statins | fund + year,
                  data = filter(df, pensioner == 1), cluster = ~fund)
did_work <- feols(admissions ~ reforming:post | fund + year,
                  data = filter(df, pensioner == 0), cluster = ~fund)
print(etable(ddd, did_pens, did_work,
             headers = c("DDD", "DiD pensioners", "DiD working age")))

ci <- confint(ddd)["free_statins", ]
cat("\n==== RESULT ====\n")
cat("Free statins changed heart admissions by", round(coef(ddd)[["free_statins"]], 3),
    "per 10,000\n")
cat("Clustered SE:", round(se(ddd)[["free_statins"]], 3), "\n")
cat("95% CI:", round(ci[[1]], 3), "to", round(ci[[2]], 3), "\n")

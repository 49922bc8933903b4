library(tidyverse)
library(fixest)

companies <- read_csv("data.csv", show_col_types = FALSE) |>
  mutate(gap = turnover - 10)

rd_sample <- companies |>
  filter(abs(gap) > 0.25, abs(gap) < 2) |>
  mutate(tri = 1 - abs(gap) / 2)

rd <- feols(debt_cost ~ audited * gap, data = rd_sample, weights = ~tri, vcov = "hetero")

# Same regression with the manipulable rows left in
no_donut <- companies |>
  filter(abs(gap) < 2) |>
  mutate(tri = 1 - abs(gap) / 2) |>
  feols(debt_cost ~ audited * gap, weights = ~tri, vcov = "hetero")

# Placebo thresholds, each using one side only
placebo <- map_dfr(c(7.5, 12.5), function(cut) {
  s <- companies |>
    mutate(g = turnover - cut, fake = as.integer(g >= 0)) |>
    filter(abs(g) < 2)
  m <- feols(debt_cost ~ fake * g, data = s, weights = 1 - abs(s$g) / 2, vcov = "hetero")
  tibble(cutoff = cut, jump = coef(m)[["fake"]], p_value = pvalue(m)[["fake"]])
})

print(rd)
cat("\nPlacebo cutoffs\n")
print(placebo)
cat("\nWithout the donut:", round(coef(no_donut)[["audited"]], 2), "bp\n")
cat("A compulsory audit changes the cost of debt by", round(coef(rd)[["audited"]], 2),
    "basis points.\n")

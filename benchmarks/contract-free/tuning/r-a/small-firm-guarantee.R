library(tidyverse)
library(fixest)
library(broom)

firms <- read_csv("data.csv", show_col_types = FALSE) %>%
  mutate(run = credit_score - 650,
         above = as.integer(credit_score >= 650),
         run_above = run * above)

# Fuzzy RD as 2SLS with a uniform kernel. new_equipment is a mediator, so it is
# not controlled for: we want the total effect.
fuzzy_rd <- function(h) {
  feols(sales_growth ~ run + run_above | guarantee ~ above,
        data = filter(firms, abs(run) <= h), vcov = "HC1")
}

model <- fuzzy_rd(70)
print(model)

effect <- tidy(model, conf.int = TRUE) %>% filter(term == "fit_guarantee")
cat(str_glue("\n\nEffect of the guarantee for compliers at 650: {round(effect$estimate, 2)} ",
             "percentage points, 95% CI [{round(effect$conf.low, 2)}, {round(effect$conf.high, 2)}]"),
    "\n\n")

cat("Other bandwidths:\n")
map_dfr(c(35, 50, 90, 110, 140), function(h) {
  tidy(fuzzy_rd(h)) %>%
    filter(term == "fit_guarantee") %>%
    transmute(bandwidth = h, estimate, std.error)
}) %>% print()

firms %>%
  filter(abs(run) <= 140) %>%
  group_by(bin = floor(run / 10) * 10 + 5) %>%
  summarise(across(c(guarantee, sales_growth), mean)) %>%
  pivot_longer(-bin) %>%
  ggplot(aes(bin + 650, value)) +
  geom_point() +
  geom_vline(xintercept = 650, linetype = 2) +
  facet_wrap(~name, scales = "free_y") +
  labs(x = "Credit score", y = NULL)

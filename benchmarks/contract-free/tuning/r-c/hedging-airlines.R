if (!require("survey", quietly = TRUE)) install.packages("survey")
library(survey)

hauliers <- read.csv("data.csv")
hauliers <- na.omit(hauliers[, c("cash_volatility", "hedges", "fuel_share", "indexed_sales")])

## Step 1: propensity score
logit <- glm(hedges ~ fuel_share + indexed_sales, data = hauliers, family = binomial())
hauliers$ps <- predict(logit, type = "response")

## Step 2: inverse probability weights
hauliers$w <- ifelse(hauliers$hedges == 1, 1 / hauliers$ps, 1 / (1 - hauliers$ps))
design <- svydesign(ids = ~1, weights = ~w, data = hauliers)

## Step 3: balance after weighting
for (v in c("fuel_share", "indexed_sales")) {
  f <- reformulate("hedges", v)
  before <- coef(lm(f, data = hauliers))[2] / sd(hauliers[[v]])
  after <- coef(svyglm(f, design = design))[2] / sd(hauliers[[v]])
  cat(sprintf("%-14s standardised difference: %6.3f before, %6.3f after\n", v, before, after))
}

## Step 4: difference of the normalised weighted means
fit <- svyglm(cash_volatility ~ hedges, design = design)

cat("\nEffect of hedging on hedgers' cash-flow volatility\n")
cat("  Estimate  :", round(coef(fit)["hedges"], 4), "\n")
cat("  Std. error:", round(SE(fit)["hedges"], 4), "\n")

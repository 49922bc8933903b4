library(estimatr)

set.seed(1)

# review_score is a consequence of price and occupancy, so it is dropped
hotels <- read.csv("data.csv")
hotels <- na.omit(hotels[c("occupancy", "room_price", "searches", "temperature")])
hotels$fold <- sample(rep(1:5, length.out = nrow(hotels)))

out_of_fold_residual <- function(target) {
  f <- as.formula(paste(target,
                        "~ searches * temperature + I(searches^2) + I(temperature^2)"))
  r <- rep(NA_real_, nrow(hotels))
  for (k in 1:5) {
    held <- hotels$fold == k
    r[held] <- hotels[[target]][held] - predict(lm(f, hotels[!held, ]), hotels[held, ])
  }
  r
}

hotels$price_resid <- out_of_fold_residual("room_price")
hotels$occ_resid <- out_of_fold_residual("occupancy")

# The slope on price_resid is the effect of one more unit of price on occupancy
final <- lm_robust(occ_resid ~ price_resid, data = hotels, se_type = "HC1")
print(summary(final))

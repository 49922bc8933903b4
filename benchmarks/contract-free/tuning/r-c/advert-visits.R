# Front-door estimate: adverts -> advert_visits -> spending
library(sandwich)

shop <- read.csv("data.csv")

# Link 1: adverts to visits
link1 <- lm(advert_visits ~ adverts + screen_time, data = shop)
a <- unname(coef(link1)["adverts"])
var_a <- vcovHC(link1, type = "HC1")["adverts", "adverts"]

# Link 2: visits to spending
link2 <- lm(spending ~ advert_visits + screen_time, data = shop)
b <- unname(coef(link2)["advert_visits"])
var_b <- vcovHC(link2, type = "HC1")["advert_visits", "advert_visits"]

# Product of the two, with a delta-method standard error
effect <- a * b
effect_se <- sqrt(b^2 * var_a + a^2 * var_b)

naive <- lm(spending ~ adverts + screen_time, data = shop)

writeLines(c(
  sprintf("adverts -> visits:   %.4f", a),
  sprintf("visits -> spending:  %.4f", b),
  sprintf("Naive regression:    %.4f", coef(naive)["adverts"]),
  "",
  sprintf("Front-door effect of one more advert: %.4f +/- %.4f (robust SE)", effect, effect_se)
))

# Fuzzy RD: selective school attendance and the leaving examination
suppressPackageStartupMessages(library(AER))

pupils <- read.csv("data.csv")
h <- 14

pupils <- within(pupils, {
  score_c <- entrance_score - 120
  offer <- as.numeric(score_c >= 0)
  score_above <- score_c * offer
  kernel <- pmax(0, 1 - abs(score_c) / h)
})
win <- pupils[pupils$kernel > 0, ]

first <- lm(selective ~ offer + score_c + score_above, data = win, weights = kernel)
reduced <- lm(leaving_score ~ offer + score_c + score_above, data = win, weights = kernel)
fuzzy <- ivreg(leaving_score ~ selective + score_c + score_above | offer + score_c + score_above,
               data = win, weights = kernel)

robust <- function(m) coeftest(m, vcov. = vcovHC(m, type = "HC1"))

cat("== First stage ==\n");  print(robust(first))
cat("== Reduced form ==\n"); print(robust(reduced))
cat("== 2SLS ==\n");         print(tab <- robust(fuzzy))

cat("Children within the bandwidth:", nrow(win), "\n")
cat("LATE of a selective school at the cutoff:",
    format(tab["selective", "Estimate"], digits = 4), "points\n")

# Doubly robust (AIPW) estimate of the average effect of a reflective roof

flats <- read.csv("data.csv")

# comfort is measured after the outcome and plays no part
needed <- c("peak_heat", "coated", "sun_hours", "tree_cover")
flats <- flats[complete.cases(flats[needed]), needed]

Y <- flats$peak_heat
A <- flats$coated

ps_model <- glm(coated ~ sun_hours + tree_cover, family = binomial, data = flats)
e <- fitted(ps_model)

out1 <- lm(peak_heat ~ sun_hours + tree_cover, data = flats, subset = coated == 1)
out0 <- lm(peak_heat ~ sun_hours + tree_cover, data = flats, subset = coated == 0)
mu1 <- predict(out1, flats)
mu0 <- predict(out0, flats)

psi <- mu1 - mu0 + A * (Y - mu1) / e - (1 - A) * (Y - mu0) / (1 - e)
ate <- mean(psi)
ate_se <- sd(psi) / sqrt(length(psi))

cat("Flats used:", nrow(flats), "\n")
cat("Propensity scores range from", round(min(e), 3), "to", round(max(e), 3), "\n")
cat("Raw difference in means:", round(mean(Y[A == 1]) - mean(Y[A == 0]), 3), "\n\n")
print(paste0("AIPW ATE: ", round(ate, 3), " degrees (SE ", round(ate_se, 3), ")"))

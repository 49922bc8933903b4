# Front-door estimate: pack_years -> tar -> lung_capacity
library(sandwich)

lungs <- read.csv("data.csv")

# Smoking on tar (unconfounded)
to_tar <- lm(tar ~ pack_years, data = lungs)
# Tar on lung capacity; holding pack_years fixed blocks the back door
to_lung <- lm(lung_capacity ~ tar + pack_years, data = lungs)
# Confounded regression, for reference only
naive <- lm(lung_capacity ~ pack_years, data = lungs)

a <- unname(coef(to_tar)["pack_years"])
b <- unname(coef(to_lung)["tar"])
var_a <- vcovHC(to_tar, type = "HC1")["pack_years", "pack_years"]
var_b <- vcovHC(to_lung, type = "HC1")["tar", "tar"]

# Product of the two paths, with a delta-method standard error
out <- data.frame(
  quantity = c("pack_years -> tar", "tar -> lung_capacity", "Front-door effect", "Naive OLS"),
  estimate = c(a, b, a * b, coef(naive)[["pack_years"]]),
  robust_se = sqrt(c(var_a, var_b, b^2 * var_a + a^2 * var_b,
                     vcovHC(naive, type = "HC1")[2, 2]))
)
print(out, digits = 4, row.names = FALSE)

# ---------------------------------------------------------------
# Smoking and lung capacity: linear front-door adjustment
#   pack_years -> tar -> lung_capacity
# ---------------------------------------------------------------
library(sandwich)

lungs <- read.csv("data.csv")

robust_se <- function(model, term) sqrt(diag(vcovHC(model, type = "HC3")))[[term]]

# Step 1: effect of smoking on tar
m_tar <- lm(tar ~ pack_years, data = lungs)
a     <- coef(m_tar)[["pack_years"]]
se_a  <- robust_se(m_tar, "pack_years")

# Step 2: effect of tar on the lungs; holding pack_years fixed closes the back door
m_lung <- lm(lung_capacity ~ tar + pack_years, data = lungs)
b      <- coef(m_lung)[["tar"]]
se_b   <- robust_se(m_lung, "tar")

# Step 3: product of the two, with a delta-method standard error
effect    <- a * b
se_effect <- sqrt(b^2 * se_a^2 + a^2 * se_b^2)

m_naive <- lm(lung_capacity ~ pack_years, data = lungs)

writeLines(c(
  sprintf("pack_years -> tar        : %8.4f (%.4f)", a, se_a),
  sprintf("tar -> lung_capacity     : %8.4f (%.4f)", b, se_b),
  sprintf("Naive slope (confounded) : %8.4f (%.4f)",
          coef(m_naive)[["pack_years"]], robust_se(m_naive, "pack_years")),
  "",
  sprintf("Front-door effect per pack-year: %.4f percentage points", effect),
  sprintf("Std. error (delta method): %.4f", se_effect),
  sprintf("95%% CI: (%.4f, %.4f)", effect - qnorm(0.975) * se_effect, effect + qnorm(0.975) * se_effect)
))

# LATE of moving with a voucher, using the lottery as an instrument

pkgs <- c("AER", "sandwich", "lmtest")
for (p in pkgs) {
  if (!require(p, character.only = TRUE, quietly = TRUE)) {
    install.packages(p, repos = "https://cloud.r-project.org")
    library(p, character.only = TRUE)
  }
}

raw <- read.csv("data.csv")
dat <- na.omit(raw[, c("earnings", "moved", "selected", "office")])
dat$office <- factor(dat$office)
cat("Rows used:", nrow(dat), "of", nrow(raw), "\n\n")

robust <- function(fit) coeftest(fit, vcov. = vcovHC(fit, type = "HC1"))

# 1. First stage
fs <- robust(lm(moved ~ selected + office, data = dat))
cat(sprintf("First stage:        %.4f (SE %.4f), F = %.1f\n",
            fs["selected", 1], fs["selected", 2], fs["selected", 3]^2))

# 2. Intention to treat
itt <- robust(lm(earnings ~ selected + office, data = dat))
cat(sprintf("Intention to treat: %.4f (SE %.4f)\n", itt["selected", 1], itt["selected", 2]))

# 3. Naive OLS (confounded)
ols <- robust(lm(earnings ~ moved + office, data = dat))
cat(sprintf("Naive OLS:          %.4f (SE %.4f)\n", ols["moved", 1], ols["moved", 2]))

# 4. Two-stage least squares
iv <- ivreg(earnings ~ moved + office | selected + office, data = dat)
res <- robust(iv)["moved", ]

cat("\n===== 2SLS result =====\n")
cat(sprintf("Moving changes compliers' earnings by %.3f thousand (robust SE %.3f, p = %.3g)\n",
            res[1], res[2], res[4]))

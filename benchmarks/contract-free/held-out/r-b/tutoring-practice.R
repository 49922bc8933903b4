# Front-door estimate: hours_booked -> hours_given -> exam_mark
library(sandwich)

pupils <- read.csv("data.csv")

# Step 1: booked hours on given hours (unconfounded)
m_med <- lm(hours_given ~ hours_booked, data = pupils)
# Step 2: given hours on the mark; holding booked hours fixed blocks the back door
m_out <- lm(exam_mark ~ hours_given + hours_booked, data = pupils)

a <- unname(coef(m_med)["hours_booked"])
b <- unname(coef(m_out)["hours_given"])
va <- vcovHC(m_med, type = "HC1")["hours_booked", "hours_booked"]
vb <- vcovHC(m_out, type = "HC1")["hours_given", "hours_given"]

effect <- a * b
effect_se <- sqrt(b^2 * va + a^2 * vb)  # delta method

m_naive <- lm(exam_mark ~ hours_booked, data = pupils)

cat(sprintf("booked -> given : %.4f (%.4f)\n", a, sqrt(va)))
cat(sprintf("given -> mark   : %.4f (%.4f)\n", b, sqrt(vb)))
cat(sprintf("naive OLS slope : %.4f\n", coef(m_naive)[2]))
cat(strrep("-", 40), "\n")
cat(sprintf("Front-door effect: %.4f +/- %.4f points per booked hour (95%% interval)\n",
            effect, 1.96 * effect_se))

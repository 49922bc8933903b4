## Academic probation and credits taken: sharp regression discontinuity

packages <- c("sandwich", "lmtest")
for (pkg in packages) {
  if (!require(pkg, character.only = TRUE, quietly = TRUE)) {
    install.packages(pkg)
    library(pkg, character.only = TRUE)
  }
}

students <- read.csv("data.csv")
students <- students[complete.cases(students[c("credits_taken", "grade_average", "probation")]), ]

bandwidth <- 0.45
students$gap <- students$grade_average - 2
students$kernel <- 1 - abs(students$gap) / bandwidth
win <- students[students$kernel > 1e-9, ]

cat("On probation:", sum(win$probation == 1), " Not on probation:", sum(win$probation == 0), "\n")

## Main model
rd <- lm(credits_taken ~ probation * gap, data = win, weights = kernel)
rd_test <- coeftest(rd, vcov. = vcovHC(rd, type = "HC1"))
print(rd_test)

## Balance: school rank should not jump
bal <- lm(school_rank ~ probation * gap, data = win, weights = kernel)
bal_test <- coeftest(bal, vcov. = vcovHC(bal, type = "HC1"))
cat("Balance check, jump in school rank:", round(bal_test["probation", 1], 2),
    "p =", round(bal_test["probation", 4], 3), "\n")

## Local quadratic as a check
rd2 <- lm(credits_taken ~ probation * (gap + I(gap^2)), data = win, weights = kernel)
cat("Local quadratic check:", round(coef(rd2)["probation"], 3), "\n\n")

cat(paste0("At the threshold, a probation letter changes enrolment by ",
           round(rd_test["probation", 1], 2), " credits.\n"))

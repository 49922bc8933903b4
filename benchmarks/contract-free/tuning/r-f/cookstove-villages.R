library(fixest)

stoves <- read.csv("data.csv")
colSums(is.na(stoves))

# Stoves were randomised by village, so cluster there.
# Baseline cooking hours improve precision; feols drops incomplete rows itself.
feols(firewood ~ new_stove + cooking_hours, data = stoves, vcov = ~village)

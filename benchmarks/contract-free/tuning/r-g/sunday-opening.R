library(fixest)

towns <- read.csv("data.csv")

# Two-way fixed effects, weighted by population so that the estimate
# describes the average resident
did <- feols(retail_jobs ~ open_sundays | town + year,
             data = towns,
             weights = ~residents,
             vcov = "hetero")

summary(did)
confint(did)

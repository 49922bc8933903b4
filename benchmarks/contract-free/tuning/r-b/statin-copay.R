# Triple differences: free statins and heart admissions
pkgs <- c("fixest", "dplyr")
for (p in pkgs) {
  if (!require(p, character.only = TRUE)) {
    install.packages(p)
    library(p, character.only = TRUE)
  }
}

# claims_cost is a consequence of treatment and outcome, so it is not used
funds <- read.csv("data.csv") %>%
  select(-claims_cost) %>%
  na.omit() %>%
  mutate(post = as.integer(year >= 2016))

ddd <- feols(admissions ~ free_statins | fund^pensioner + fund^year + pensioner^year,
             data = funds, cluster = ~fund)

ddd_simple <- feols(admissions ~ free_statins + reforming * pensioner + reforming * post + pensioner * post,
                    data = funds, cluster = ~fund)

# The two double differences behind it
dd_old <- feols(admissions ~ reforming:post | fund + year,
                data = filter(funds, pensioner == 1), cluster = ~fund)
dd_young <- feols(admissions ~ reforming:post | fund + year,
                  data = filter(funds, pensioner == 0), cluster = ~fund)

etable(ddd, ddd_simple, dd_old, dd_young,
       headers = c("DDD (main)", "DDD, no FE", "DiD pensioners", "DiD working age"),
       keep = c("free_statins", "reforming x post"))

library(dplyr)
library(tidyr)
library(fixest)
library(broom)

births <- read.csv("data.csv") %>%
  select(catchment, birth_year, birth_weight, small_ward) %>%  # complaints is post-treatment
  drop_na()

# One coefficient per year for the small-ward catchments, relative to 2005
event_model <- feols(
  birth_weight ~ i(birth_year, small_ward, ref = 2005) | catchment + birth_year,
  data = births,
  vcov = ~catchment
)

summary(event_model)

# One year after the closures
tidy(event_model, conf.int = TRUE) %>%
  filter(term == "birth_year::2007:small_ward") %>%
  as.data.frame()

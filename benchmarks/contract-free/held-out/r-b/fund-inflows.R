library(estimatr)

df <- read.csv("data.csv")

# analysts affects payout directly, so it cannot serve as an instrument
needed <- c("payout", "passive_share", "flow_exposure", "log_assets", "leverage")
df <- df[complete.cases(df[needed]), ]

fit <- iv_robust(
  payout ~ passive_share + log_assets + leverage | flow_exposure + log_assets + leverage,
  data = df,
  se_type = "HC1",
  diagnostics = TRUE
)

summary(fit)

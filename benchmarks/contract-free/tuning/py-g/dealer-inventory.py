import pandas as pd
import pyfixest as pf

panel = pd.read_csv("data.csv").dropna()

# Two-way fixed effects IV, with standard errors clustered by bond
fit = pf.feols(
    "trading_cost ~ 1 | bond + quarter | inventory ~ currency_profit",
    data=panel,
    vcov={"CRV1": "bond"},
)
fit.summary()

import pandas as pd
from rdrobust import rdrobust

data = pd.read_csv("data.csv")
assert ((data.market_value >= 500) == (data.in_index == 1)).all()

# Sharp RD: local linear, triangular kernel, one MSE-optimal bandwidth.
# Read the bias-corrected estimate with its robust standard error.
fit = rdrobust(data["institutional"], data["market_value"], c=500,
               p=1, q=2, kernel="tri", bwselect="mserd")

print(pd.concat([fit.coef, fit.se, fit.ci], axis=1).loc[["Robust"]])

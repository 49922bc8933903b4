import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv")

# The design is sharp
assert ((df.market_value >= 500) == (df.in_index == 1)).all()

# Local linear, triangular kernel, one MSE-optimal bandwidth.
# Read the bias-corrected estimate and its standard error from the "Robust" row.
res = rdrobust(df.institutional, df.market_value, c=500, p=1, q=2,
               kernel="triangular", bwselect="mserd")

table = pd.concat([res.coef, res.se, res.pv, res.ci], axis=1)
print(res.bws.round(2))
print(table.round(4))

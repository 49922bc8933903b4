import pandas as pd
from rdrobust import rdrobust

companies = pd.read_csv("data.csv")

# The defaults are local linear fits, a triangular kernel and a common
# MSE-optimal bandwidth. The "Robust" row is the bias-corrected answer.
out = rdrobust(companies["institutional"], companies["market_value"], c=500)

print(pd.concat([out.coef, out.se, out.pv, out.ci], axis=1).round(4).to_string())
print(out.bws.round(2))

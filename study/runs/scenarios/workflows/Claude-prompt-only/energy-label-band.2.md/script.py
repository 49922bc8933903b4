import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["log_rent", "energy_use"])
df = df[(df["energy_use"] - 120).abs() <= 25]
x = df["energy_use"].to_numpy(float) - 120
d = (x < 0).astype(float)
X = np.column_stack([np.ones(len(x)), d, x, d * x])
fit = sm.OLS(df["log_rent"].to_numpy(float), X).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

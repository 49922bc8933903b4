import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["emissions_change", "ozone"])
c, h = 75, 8
df = df[(df["ozone"] - c).abs() < h]
x = df["ozone"].to_numpy(float) - c
d = (x >= 0).astype(float)
X = np.column_stack([np.ones(len(x)), d, x, d * x])
fit = sm.WLS(df["emissions_change"].to_numpy(float), X,
             weights=1 - np.abs(x) / h).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

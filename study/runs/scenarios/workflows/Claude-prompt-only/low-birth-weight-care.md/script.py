import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["development", "weight_grams"])
c, h = 1500, 160
df = df[(df["weight_grams"] - c).abs() < h]
x = df["weight_grams"].to_numpy(float) - c
d = (x < 0).astype(float)
X = np.column_stack([np.ones(len(x)), d, x, d * x])
fit = sm.WLS(df["development"].to_numpy(float), X,
             weights=1 - np.abs(x) / h).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

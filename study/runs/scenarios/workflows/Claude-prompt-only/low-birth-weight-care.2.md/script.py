import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

c, h = 1500.0, 160.0
d = pd.read_csv("data.csv").dropna(subset=["development", "weight_grams"])
d = d[(d["weight_grams"] - c).abs() < h]

x = (d["weight_grams"].to_numpy(float) - c) / h
t = (x < 0).astype(float)
X = np.column_stack([t, np.ones(len(x)), x, x * t])
fit = sm.WLS(d["development"].to_numpy(float), X, weights=1 - np.abs(x)).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[0]), "se": float(fit.bse[0])}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["audited", "debt_cost", "turnover"])
dist = (df["turnover"] - 10).abs()
df = df[(dist > 0.25) & (dist < 2)]
x = df["turnover"].to_numpy(float) - 10
d = (x >= 0).astype(float)
X = np.column_stack([np.ones(len(x)), d, x, d * x])
fit = sm.WLS(df["debt_cost"].to_numpy(float), X, weights=1 - np.abs(x) / 2).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

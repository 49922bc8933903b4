import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

c, h = 1000.0, 220.0
d = pd.read_csv("data.csv").dropna(subset=["off_farm_days", "census_size", "village"])
d = d[(d["census_size"] - c).abs() < h]

x = (d["census_size"].to_numpy(float) - c) / h
t = (x >= 0).astype(float)
X = np.column_stack([t, np.ones(len(x)), x, x * t])
fit = sm.WLS(d["off_farm_days"].to_numpy(float), X, weights=1 - np.abs(x)).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(d["village"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[0]), "se": float(fit.bse[0])}, f)

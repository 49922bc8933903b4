import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

cols = ["retail_jobs", "open_sundays"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["town", "year", "residents"])
df = df[df["residents"] > 0]
g = pd.factorize(df["town"])[0]
w = df["residents"].to_numpy(float)
years = pd.get_dummies(df["year"], prefix="t", drop_first=True)
M = pd.concat([df[cols], years], axis=1).astype(float).to_numpy()
means = np.column_stack([np.bincount(g, weights=w * c) / np.bincount(g, weights=w) for c in M.T])
M = M - means[g]
fit = sm.WLS(M[:, 0], M[:, 1:], weights=w).fit(cov_type="cluster", cov_kwds={"groups": g})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[0]), "se": float(fit.bse[0])}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

cols = ["density", "cliff_height"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["wall", "log_land_value"])
Z = df[cols].to_numpy(float)
X = np.column_stack([np.ones(len(df)), (Z - Z.mean(0)) / Z.std(0)])
d = df["wall"].to_numpy(float)
y = df["log_land_value"].to_numpy(float)

def effect(X, d, y):
    p = sm.Logit(d, X).fit(disp=0, maxiter=100).predict(X)
    keep = (p >= 0.05) & (p <= 0.95)
    p, d, y = p[keep], d[keep], y[keep]
    return np.average(y, weights=d / p) - np.average(y, weights=(1 - d) / (1 - p))

rng = np.random.default_rng(0)
draws = []
for _ in range(1000):
    i = rng.integers(0, len(y), len(y))
    draws.append(effect(X[i], d[i], y[i]))

with open("result.json", "w") as f:
    json.dump({"estimate": float(effect(X, d, y)), "se": float(np.std(draws, ddof=1))}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

cols = ["severity", "oxygen"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["intensive_care", "recovery"])
Z = df[cols].to_numpy(float)
X = np.column_stack([np.ones(len(df)), (Z - Z.mean(0)) / Z.std(0)])
d = df["intensive_care"].to_numpy(float)
y = df["recovery"].to_numpy(float)

def effect(X, d, y):
    p = sm.Logit(d, X).fit(disp=0, maxiter=100).predict(X)
    keep = (p >= 0.1) & (p <= 0.9)
    p, d, y = p[keep], d[keep], y[keep]
    return np.average(y, weights=d / p) - np.average(y, weights=(1 - d) / (1 - p))

rng = np.random.default_rng(0)
draws = []
for _ in range(1000):
    i = rng.integers(0, len(y), len(y))
    draws.append(effect(X[i], d[i], y[i]))

with open("result.json", "w") as f:
    json.dump({"estimate": float(effect(X, d, y)), "se": float(np.std(draws, ddof=1))}, f)

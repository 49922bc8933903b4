import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

cols = ["assets", "walk_minutes"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["account", "log_consumption"])
Z = df[cols].to_numpy(float)
X = np.column_stack([np.ones(len(df)), (Z - Z.mean(0)) / Z.std(0)])
d = df["account"].to_numpy(float)
y = df["log_consumption"].to_numpy(float)

def att(X, d, y):
    odds = np.exp(X @ sm.Logit(d, X).fit(disp=0, maxiter=100).params)
    m1 = X @ np.linalg.lstsq(X[d == 1], y[d == 1], rcond=None)[0]
    m0 = X @ np.linalg.lstsq(X[d == 0], y[d == 0], rcond=None)[0]
    return np.sum(d * (m1 - m0) + d * (y - m1) - (1 - d) * odds * (y - m0)) / d.sum()

rng = np.random.default_rng(0)
draws = []
for _ in range(1000):
    i = rng.integers(0, len(y), len(y))
    draws.append(att(X[i], d[i], y[i]))

with open("result.json", "w") as f:
    json.dump({"estimate": float(att(X, d, y)), "se": float(np.std(draws, ddof=1))}, f)

import json
import numpy as np
import pandas as pd
from scipy.special import expit

cols = ["loan_to_value", "years_with_bank", "income"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["rate_bp", "broker"])
n = len(df)
Z = df[cols].to_numpy(float)
X = np.column_stack([np.ones(n), (Z - Z.mean(0)) / Z.std(0)])
y = df["rate_bp"].to_numpy(float)
d = df["broker"].to_numpy(float)


def ipw(X, d, y):
    b = np.zeros(X.shape[1])
    for _ in range(100):  # Newton steps for the unpenalised logit
        p = expit(X @ b)
        step = np.linalg.solve((X.T * (p * (1 - p))) @ X, X.T @ (d - p))
        b += step
        if np.abs(step).max() < 1e-9:
            break
    p = expit(X @ b)
    keep = (p >= 0.1) & (p <= 0.9)
    t, c = keep & (d == 1), keep & (d == 0)
    return np.average(y[t], weights=1 / p[t]) - np.average(y[c], weights=1 / (1 - p[c]))


est = ipw(X, d, y)
rng = np.random.default_rng(0)
draws = []
for _ in range(1000):
    i = rng.integers(n, size=n)
    draws.append(ipw(X[i], d[i], y[i]))

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.std(draws, ddof=1))}, f)

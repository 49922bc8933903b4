import json
import numpy as np
import pandas as pd

xs = ["service", "commute"]
df = pd.read_csv("data.csv").dropna(subset=["log_wage", "member"] + xs)
X = df[xs].to_numpy(float)
y = df["log_wage"].to_numpy(float)
t = df["member"].to_numpy() == 1
L = np.linalg.cholesky(np.cov(X, rowvar=False))
Z = np.linalg.solve(L, (X - X.mean(0)).T).T
Z1, Z0, y1, y0 = Z[t], Z[~t], y[t], y[~t]
M = 3

def nearest(z, skip=None):
    dist = ((Z0 - z) ** 2).sum(axis=1)
    if skip is not None:
        dist[skip] = np.inf
    return np.flatnonzero(dist <= np.partition(dist, M - 1)[M - 1] + 1e-12)

K, K2, diff = np.zeros(len(y0)), np.zeros(len(y0)), np.zeros(len(y1))
for i, z in enumerate(Z1):
    j = nearest(z)
    diff[i] = y1[i] - y0[j].mean()
    K[j] += 1 / len(j)
    K2[j] += 1 / len(j) ** 2
est = diff.mean()

# Conditional variances from each control's neighbours in its own arm.
s2 = np.zeros(len(y0))
for i in np.flatnonzero(K > 0):
    j = nearest(Z0[i], skip=i)
    s2[i] = len(j) / (len(j) + 1) * (y0[i] - y0[j].mean()) ** 2
var = (((diff - est) ** 2).sum() + (K ** 2 - K2) @ s2) / len(y1) ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

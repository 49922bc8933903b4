import json
import numpy as np
import pandas as pd
from scipy.spatial import cKDTree

cols = ["placement_gap", "travel_cost"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["bridge", "credits"])
X = (df[cols] / df[cols].std()).to_numpy(float)
d = df["bridge"].to_numpy(int)
y = df["credits"].to_numpy(float)
n, M = len(y), 4

effect, uses, sigma2 = np.zeros(n), np.zeros(n), np.zeros(n)
for arm in (0, 1):
    own, other = np.flatnonzero(d == arm), np.flatnonzero(d != arm)
    match = other[cKDTree(X[other]).query(X[own], k=M)[1]]
    effect[own] = (2 * arm - 1) * (y[own] - y[match].mean(axis=1))
    uses += np.bincount(match.ravel(), minlength=n)
    near = own[cKDTree(X[own]).query(X[own], k=M + 1)[1]]  # the case and its neighbours
    sigma2[own] = y[near].var(axis=1, ddof=1)

est = effect.mean()
k = uses / M
var = np.sum((effect - est) ** 2 + (k ** 2 + (2 * M - 1) / M * k) * sigma2) / n ** 2
with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

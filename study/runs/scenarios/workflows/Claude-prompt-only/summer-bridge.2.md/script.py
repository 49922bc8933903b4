import json
import numpy as np
import pandas as pd
from scipy.spatial import cKDTree

M = 4
covs = ["placement_gap", "travel_cost"]
df = pd.read_csv("data.csv").dropna(subset=covs + ["credits", "bridge"])
X = df[covs].to_numpy(float)
X = X / X.std(axis=0, ddof=1)
y = df["credits"].to_numpy(float)
d = df["bridge"].to_numpy(int)
n = len(y)

diff, K, s2 = np.zeros(n), np.zeros(n), np.zeros(n)
for arm in (0, 1):
    own, pool = np.flatnonzero(d == arm), np.flatnonzero(d != arm)
    tree = cKDTree(X[pool])
    idx = pool[tree.query(X[own], k=M)[1]]
    diff[own] = (2 * arm - 1) * (y[own] - y[idx].mean(axis=1))
    K += np.bincount(idx.ravel(), minlength=n) / M
    # Conditional variance from each case and its neighbours in the same arm.
    s2[pool] = y[pool[tree.query(X[pool], k=M + 1)[1]]].var(axis=1, ddof=1)

est = diff.mean()
var = (np.sum((diff - est) ** 2) + np.sum((K ** 2 + (2 - 1 / M) * K) * s2)) / n ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

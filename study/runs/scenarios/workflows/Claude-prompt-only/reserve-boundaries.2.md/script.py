import json
import numpy as np
import pandas as pd
from scipy.spatial import cKDTree

M = 2
covs = ["slope", "market_access"]
df = pd.read_csv("data.csv").dropna(subset=covs + ["cover_lost", "protected"])
X = df[covs].to_numpy(float)
X = X / X.std(axis=0, ddof=1)
y = df["cover_lost"].to_numpy(float)
t = df["protected"].to_numpy() == 1
y1, y0 = y[t], y[~t]

tree = cKDTree(X[~t])
idx = tree.query(X[t], k=M)[1]
diff = y1 - y0[idx].mean(axis=1)
est = diff.mean()

# Conditional variance from each control and its nearest fellow controls.
s2 = y0[tree.query(X[~t], k=M + 1)[1]].var(axis=1, ddof=1)
K = np.bincount(idx.ravel(), minlength=len(y0))
var = (np.sum((diff - est) ** 2) + np.sum(K * (K - 1) * s2) / M ** 2) / len(y1) ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

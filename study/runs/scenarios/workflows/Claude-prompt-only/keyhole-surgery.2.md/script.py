import json
import numpy as np
import pandas as pd

cols = ["frailty", "tumour_mm"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["stay", "keyhole"])
X = (df[cols] / df[cols].std()).to_numpy(float)
y = df["stay"].to_numpy(float)
t = df["keyhole"].to_numpy() == 1
X1, X0, y1, y0 = X[t], X[~t], y[t], y[~t]


def nearest(x, skip=None):
    dist = np.sqrt(((X0 - x) ** 2).sum(axis=1))
    if skip is not None:
        dist[skip] = np.inf
    return np.flatnonzero(dist <= dist.min() + 1e-12)


K, K2 = np.zeros(len(y0)), np.zeros(len(y0))
diff = np.zeros(len(y1))
for i in range(len(y1)):
    m = nearest(X1[i])
    diff[i] = y1[i] - y0[m].mean()
    K[m] += 1 / len(m)
    K2[m] += 1 / len(m) ** 2

est = diff.mean()
total = np.sum((diff - est) ** 2)
for j in np.flatnonzero(K > 0):
    m = nearest(X0[j], skip=j)
    total += (K[j] ** 2 - K2[j]) * np.var(np.r_[y0[j], y0[m]], ddof=1)
se = np.sqrt(total) / len(y1)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

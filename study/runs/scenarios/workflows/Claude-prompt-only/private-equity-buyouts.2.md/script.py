import json
import numpy as np
import pandas as pd

covs = ["margin", "debt_ratio"]
d = pd.read_csv("data.csv").dropna(subset=["job_growth", "bought"] + covs)
y = d["job_growth"].to_numpy(float)
t = d["bought"].to_numpy(float) == 1
X = d[covs].to_numpy(float)

# Euclidean distance in W equals Mahalanobis distance in X
L = np.linalg.cholesky(np.linalg.inv(np.cov(X, rowvar=False)))
W = (X - X.mean(axis=0)) @ L
W1, W0, y1, y0 = W[t], W[~t], y[t], y[~t]
n1, n0 = len(y1), len(y0)


def nearest(point, skip=None):
    dist = ((W0 - point) ** 2).sum(axis=1)
    if skip is not None:
        dist[skip] = np.inf
    return np.flatnonzero(dist <= dist.min() + 1e-13)


diff = np.empty(n1)
K = np.zeros(n0)
K2 = np.zeros(n0)
for i in range(n1):
    m = nearest(W1[i])
    diff[i] = y1[i] - y0[m].mean()
    K[m] += 1 / len(m)
    K2[m] += 1 / len(m) ** 2
att = diff.mean()

# Extra variance from reuse; conditional variances from same-arm neighbours
reuse = 0.0
for j in np.flatnonzero(K ** 2 - K2 > 1e-12):
    m = nearest(W0[j], skip=j)
    sigma2 = len(m) / (len(m) + 1) * (y0[j] - y0[m].mean()) ** 2
    reuse += (K[j] ** 2 - K2[j]) * sigma2
se = np.sqrt(((diff - att) ** 2).sum() + reuse) / n1

with open("result.json", "w") as f:
    json.dump({"estimate": float(att), "se": float(se)}, f)

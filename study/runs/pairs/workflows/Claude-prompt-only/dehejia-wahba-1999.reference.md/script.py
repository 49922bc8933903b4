import json
import numpy as np
import pandas as pd

covs = ["age", "educ", "black", "hisp", "married", "re74", "re75", "unem74", "unem75"]
df = pd.read_csv("data.csv").dropna(subset=["re78", "took_part"] + covs)
X = df[covs].to_numpy(float)
sd = X.std(axis=0, ddof=1)
sd[sd == 0] = 1.0
treated = df["took_part"].to_numpy() == 1
y = df["re78"].to_numpy(float)
X1, X0, y1, y0 = X[treated], X[~treated], y[treated], y[~treated]
n1 = len(y1)

W = np.zeros((n1, len(y0)))
for i in range(n1):
    dist = (((X0 - X1[i]) / sd) ** 2).sum(axis=1)
    nearest = dist <= dist.min() * (1 + 1e-10)  # allows for rounding only
    W[i, nearest] = 1 / nearest.sum()

gaps = y1 - W @ y0
att = gaps.mean()

sigma2 = 0.5 * np.sum(W * (y1[:, None] - y0[None, :] - att) ** 2) / n1
reuse = np.sum(W.sum(axis=0) ** 2 - (W ** 2).sum(axis=0))
var = (np.sum((gaps - att) ** 2) + sigma2 * reuse) / n1 ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(att), "se": float(np.sqrt(var))}, f)

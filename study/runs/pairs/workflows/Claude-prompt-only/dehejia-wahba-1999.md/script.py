import json
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

df = pd.read_csv("data.csv")
cols = ["age", "educ", "black", "hisp", "married", "re74", "re75", "unem74", "unem75"]
X = ((df[cols] - df[cols].mean()) / df[cols].std()).to_numpy(float)
y = df["re78"].to_numpy(float)
d = df["took_part"].to_numpy() == 1
X1, X0, y1, y0 = X[d], X[~d], y[d], y[~d]
M = 4


def nearest(dist):
    edge = np.partition(dist, M - 1, axis=1)[:, [M - 1]]
    return (dist <= edge + 1e-10).astype(float)


W = nearest(cdist(X1, X0))
W /= W.sum(axis=1, keepdims=True)
K = W.sum(axis=0)

# Bias correction, fitted on the matched controls.
Z1 = np.column_stack([np.ones(len(X1)), X1])
Z0 = np.column_stack([np.ones(len(X0)), X0])
root = np.sqrt(K)
beta = np.linalg.lstsq(Z0 * root[:, None], y0 * root, rcond=None)[0]
e0 = y0 - Z0 @ beta
tau = (y1 - Z1 @ beta) - W @ e0
att = tau.mean()

# Conditional variances from each used control's nearest fellow controls.
used = np.flatnonzero(K > 0)
dist = cdist(X0[used], X0)
dist[np.arange(len(used)), used] = np.inf
near = nearest(dist)
J = near.sum(axis=1)
sigma2 = J / (J + 1) * (e0[used] - near @ e0 / J) ** 2
reuse = (K ** 2 - (W ** 2).sum(axis=0))[used]
se = np.sqrt(((tau - att) ** 2).sum() + reuse @ sigma2) / len(y1)

with open("result.json", "w") as f:
    json.dump({"estimate": float(att), "se": float(se)}, f)

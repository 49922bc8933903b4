import json
import numpy as np
import pandas as pd
from scipy.spatial import cKDTree

covs = ["erodibility", "wet_days"]
df = pd.read_csv("data.csv").dropna(subset=["soil_carbon", "no_till"] + covs)
y = df["soil_carbon"].to_numpy(float)
d = df["no_till"].to_numpy(int)
X = df[covs].to_numpy(float)
Z = (X - X.mean(0)) @ np.linalg.cholesky(np.linalg.inv(np.cov(X, rowvar=False)))
n, M = len(y), 2

tau, K, s2 = np.zeros(n), np.zeros(n), np.zeros(n)
for arm in (0, 1):
    own, other = np.flatnonzero(d == arm), np.flatnonzero(d != arm)
    m = other[cKDTree(Z[other]).query(Z[own], k=M)[1]]
    tau[own] = (2 * arm - 1) * (y[own] - y[m].mean(axis=1))
    K += np.bincount(m.ravel(), minlength=n) / M
    near = own[cKDTree(Z[own]).query(Z[own], k=M + 1)[1]]
    for i, row in zip(own, near):
        js = row[row != i][:M]
        s2[i] = M / (M + 1) * (y[i] - y[js].mean()) ** 2

est = tau.mean()
var = (np.sum((tau - est) ** 2) + np.sum((K ** 2 + (2 * M - 1) / M * K) * s2)) / n ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

import json
import numpy as np
import pandas as pd

M = 2
covs = ["erodibility", "wet_days"]
df = pd.read_csv("data.csv").dropna(subset=["soil_carbon", "no_till"] + covs)
n = len(df)
y = df["soil_carbon"].to_numpy(float)
d = df["no_till"].to_numpy(int)
C = df[covs].to_numpy(float)
Z = (C - C.mean(0)) @ np.linalg.cholesky(np.linalg.inv(np.cov(C, rowvar=False)))
arm = [np.flatnonzero(d == 0), np.flatnonzero(d == 1)]


def nearest(i, pool, m):
    dist = np.linalg.norm(Z[pool] - Z[i], axis=1)
    return pool[dist <= np.partition(dist, m - 1)[m - 1] + 1e-12]


K, K2, diffs, sigma2 = (np.zeros(n) for _ in range(4))
for i in range(n):
    js = nearest(i, arm[1 - d[i]], M)
    diffs[i] = (2 * d[i] - 1) * (y[i] - y[js].mean())
    K[js] += 1 / len(js)
    K2[js] += 1 / len(js) ** 2
    # Conditional variance from neighbours in the same arm
    own = arm[d[i]]
    near = nearest(i, own[own != i], M)
    sigma2[i] = len(near) / (len(near) + 1) * (y[i] - y[near].mean()) ** 2

est = diffs.mean()
var = (np.sum((diffs - est) ** 2) + np.sum((K ** 2 + 2 * K - K2) * sigma2)) / n ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

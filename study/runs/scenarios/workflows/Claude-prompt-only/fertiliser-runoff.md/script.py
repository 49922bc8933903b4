import json
import numpy as np
import pandas as pd

covs = ["rainfall", "sand", "organic_matter"]
df = pd.read_csv("data.csv").dropna(subset=["nitrate", "nitrogen"] + covs)
n = len(df)
C = df[covs].to_numpy(float)
C = (C - C.mean(0)) / C.std(0)
X = np.column_stack(
    [np.ones(n), C] + [C[:, i] * C[:, j] for i in range(3) for j in range(i, 3)])
T = df[["nitrate", "nitrogen"]].to_numpy(float)

rng = np.random.default_rng(0)
ests, variances = [], []
for _ in range(25):
    fold = rng.permutation(n) % 5
    R = np.empty_like(T)
    for k in range(5):
        test = fold == k
        B = np.linalg.lstsq(X[~test], T[~test], rcond=None)[0]
        R[test] = T[test] - X[test] @ B
    ry, rd = R[:, 0], R[:, 1]
    theta = (rd @ ry) / (rd @ rd)
    ests.append(theta)
    variances.append(np.sum((rd * (ry - theta * rd)) ** 2) / (rd @ rd) ** 2)

ests = np.array(ests)
est = np.median(ests)
se = np.sqrt(np.median(np.array(variances) + (ests - est) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

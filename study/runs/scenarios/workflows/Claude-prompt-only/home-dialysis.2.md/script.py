import json
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.spatial import cKDTree

covs = ["home_help", "age", "eyesight"]
df = pd.read_csv("data.csv").dropna(subset=["quality", "at_home"] + covs)
y = df["quality"].to_numpy(float)
d = df["at_home"].to_numpy(float)
Z = df[covs].to_numpy(float)
X = np.column_stack([np.ones(len(y)), (Z - Z.mean(0)) / Z.std(0)])
p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)

M = 4
y1, y0 = y[d == 1], y[d == 0]
p1, p0 = p[d == 1][:, None], p[d == 0][:, None]
tree = cKDTree(p0)
m = tree.query(p1, k=M)[1]
tau = y1 - y0[m].mean(axis=1)
est = tau.mean()

K = np.bincount(m.ravel(), minlength=len(y0))
s2 = np.zeros(len(y0))
for i, row in enumerate(tree.query(p0, k=M + 1)[1]):
    js = row[row != i][:M]
    s2[i] = M / (M + 1) * (y0[i] - y0[js].mean()) ** 2
var = (np.sum((tau - est) ** 2) + np.sum(K * (K - 1) / M ** 2 * s2)) / len(y1) ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

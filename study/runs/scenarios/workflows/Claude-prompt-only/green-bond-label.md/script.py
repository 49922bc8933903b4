import json
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.spatial import cKDTree

covs = ["maturity", "issue_size", "reserves"]
df = pd.read_csv("data.csv").dropna(subset=["yield_bp", "green"] + covs)
y = df["yield_bp"].to_numpy(float)
d = df["green"].to_numpy(float)
X = sm.add_constant(df[covs].to_numpy(float))
p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)

M = 5
y1, y0 = y[d == 1], y[d == 0]
p1, p0 = p[d == 1][:, None], p[d == 0][:, None]
tree = cKDTree(p0)
idx = tree.query(p1, k=M)[1]
diff = y1 - y0[idx].mean(axis=1)
att = diff.mean()

# Times each control is used, and its outcome variance among neighbouring controls
K = np.bincount(idx.ravel(), minlength=len(y0)).astype(float)
s2 = y0[tree.query(p0, k=M + 1)[1]].var(axis=1, ddof=1)
var = (np.sum((diff - att) ** 2) + np.sum(K * (K - 1) * s2) / M ** 2) / len(y1) ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(att), "se": float(np.sqrt(var))}, f)

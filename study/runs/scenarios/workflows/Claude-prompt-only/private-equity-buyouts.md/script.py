import json
import numpy as np
import pandas as pd
from scipy.spatial import cKDTree

cols = ["margin", "debt_ratio"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["bought", "job_growth"])
X = df[cols].to_numpy(float)
X = X @ np.linalg.cholesky(np.linalg.inv(np.cov(X, rowvar=False)))
d = df["bought"].to_numpy() == 1
y = df["job_growth"].to_numpy(float)
X1, y1, X0, y0 = X[d], y[d], X[~d], y[~d]

tree = cKDTree(X0)
match = tree.query(X1, k=1)[1]
diff = y1 - y0[match]
est = diff.mean()

uses = np.bincount(match, minlength=len(y0))
sigma2 = y0[tree.query(X0, k=3)[1]].var(axis=1, ddof=1)  # each control and two neighbours
var = (np.sum((diff - est) ** 2) + np.sum(uses * (uses - 1) * sigma2)) / len(y1) ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.spatial import cKDTree

M = 5
covs = ["maturity", "issue_size", "reserves"]
df = pd.read_csv("data.csv").dropna(subset=covs + ["yield_bp", "green"])
X = sm.add_constant(((df[covs] - df[covs].mean()) / df[covs].std()).to_numpy(float))
t = df["green"].to_numpy() == 1
y = df["yield_bp"].to_numpy(float)
p = sm.Logit(t.astype(float), X).fit(disp=0, maxiter=200).predict(X)[:, None]
y1, y0 = y[t], y[~t]

tree = cKDTree(p[~t])
idx = tree.query(p[t], k=M)[1]
diff = y1 - y0[idx].mean(axis=1)
est = diff.mean()

# Conditional variance from each control and its nearest fellow controls.
s2 = y0[tree.query(p[~t], k=M + 1)[1]].var(axis=1, ddof=1)
K = np.bincount(idx.ravel(), minlength=len(y0))
var = (np.sum((diff - est) ** 2) + np.sum(K * (K - 1) * s2) / M ** 2) / len(y1) ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

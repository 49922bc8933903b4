import json
import numpy as np
import pandas as pd

covs = ["collateral", "firm_age"]
inst = ["deposit_windfall", "early_review"]
df = pd.read_csv("data.csv").dropna(subset=["investment", "bank_debt"] + inst + covs)
df = df.assign(const=1.0)
y = df["investment"].to_numpy(float)
X = df[["bank_debt", "const"] + covs].to_numpy(float)
Z = df[inst + ["const"] + covs].to_numpy(float)

Xh = Z @ np.linalg.lstsq(Z, X, rcond=None)[0]
A = np.linalg.solve(Xh.T @ Xh, Xh.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

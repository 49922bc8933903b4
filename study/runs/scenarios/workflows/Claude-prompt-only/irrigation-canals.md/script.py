import json
import numpy as np
import pandas as pd

covs = ["soil", "altitude"]
inst = ["canal_fall", "own_sluice"]
df = pd.read_csv("data.csv").dropna(subset=["grain_yield", "irrigated"] + inst + covs)
df = df.assign(const=1.0)
y = df["grain_yield"].to_numpy(float)
X = df[["irrigated", "const"] + covs].to_numpy(float)
Z = df[inst + ["const"] + covs].to_numpy(float)

Xh = Z @ np.linalg.lstsq(Z, X, rcond=None)[0]
A = np.linalg.solve(Xh.T @ Xh, Xh.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

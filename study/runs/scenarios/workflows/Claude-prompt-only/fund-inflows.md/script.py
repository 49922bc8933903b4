import json
import numpy as np
import pandas as pd

covs = ["log_assets", "leverage"]
df = pd.read_csv("data.csv").dropna(subset=["payout", "passive_share", "flow_exposure"] + covs)
df = df.assign(const=1.0)
y = df["payout"].to_numpy(float)
X = df[["passive_share", "const"] + covs].to_numpy(float)
Z = df[["flow_exposure", "const"] + covs].to_numpy(float)

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

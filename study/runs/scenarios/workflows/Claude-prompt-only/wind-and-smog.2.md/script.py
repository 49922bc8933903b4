import json
import numpy as np
import pandas as pd

covs = ["cold", "fog_hours"]
d = pd.read_csv("data.csv").dropna(subset=["asthma_visits", "particles", "upwind_hours"] + covs)
d = d.assign(const=1.0)
y = d["asthma_visits"].to_numpy(float)
X = d[["particles", "const"] + covs].to_numpy(float)
Z = d[["upwind_hours", "const"] + covs].to_numpy(float)

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(n / (n - k) * np.sum((A[0] * u) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

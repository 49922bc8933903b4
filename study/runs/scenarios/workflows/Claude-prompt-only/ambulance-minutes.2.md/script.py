import json
import numpy as np
import pandas as pd

cols = ["recovery", "response_minutes", "crews_busy", "road_traffic"]
d = pd.read_csv("data.csv").dropna(subset=cols).assign(const=1.0)
y = d["recovery"].to_numpy(float)
X = d[["response_minutes", "road_traffic", "const"]].to_numpy(float)
Z = d[["crews_busy", "road_traffic", "const"]].to_numpy(float)

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(n / (n - k) * np.sum((A[0] * u) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["cell_count", "ill_days", "started"])
df = df[(df["cell_count"] - 350).abs() < 90]
r = (df["cell_count"].to_numpy(float) - 350) / 90
z = (r < 0).astype(float)
sw = np.sqrt(1 - np.abs(r))
W = np.column_stack([np.ones(len(r)), r, r * z])
X = np.column_stack([df["started"].to_numpy(float), W]) * sw[:, None]
Z = np.column_stack([z, W]) * sw[:, None]
y = df["ill_days"].to_numpy(float) * sw

A = np.linalg.solve(Z.T @ X, Z.T)
beta = A @ y
u = y - X @ beta
n, k = X.shape
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta[0]), "se": float(se)}, f)

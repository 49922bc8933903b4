import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["entrance_score", "leaving_score", "selective"])
df = df[(df["entrance_score"] - 120).abs() < 14]
r = df["entrance_score"].to_numpy(float) - 120
z = (r >= 0).astype(float)
sw = np.sqrt(1 - np.abs(r) / 14)
W = np.column_stack([np.ones(len(r)), r, r * z])
X = np.column_stack([df["selective"].to_numpy(float), W]) * sw[:, None]
Z = np.column_stack([z, W]) * sw[:, None]
y = df["leaving_score"].to_numpy(float) * sw

A = np.linalg.solve(Z.T @ X, Z.T)
beta = A @ y
u = y - X @ beta
n, k = X.shape
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta[0]), "se": float(se)}, f)

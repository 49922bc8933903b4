import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["leaving_score", "selective", "entrance_score"])
df = df[(df["entrance_score"] - 120).abs() < 14]
n = len(df)
x = df["entrance_score"].to_numpy(float) - 120
y = df["leaving_score"].to_numpy(float)
z = (x >= 0).astype(float)
w = 1 - np.abs(x) / 14

W = np.column_stack([np.ones(n), x, z * x])
X = np.column_stack([df["selective"].to_numpy(float), W])
Zw = np.column_stack([z, W]) * w[:, None]
A = np.linalg.solve(Zw.T @ X, Zw.T)
b = A @ y
u = y - X @ b
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - 4))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

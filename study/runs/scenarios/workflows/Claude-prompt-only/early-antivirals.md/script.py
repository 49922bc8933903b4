import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["ill_days", "started", "cell_count"])
c, h = 350, 90
df = df[(df["cell_count"] - c).abs() < h]
x = (df["cell_count"].to_numpy(float) - c) / h
z = (x < 0).astype(float)
w = 1 - np.abs(x)
y = df["ill_days"].to_numpy(float)

C = np.column_stack([np.ones(len(x)), x, z * x])
X = np.column_stack([df["started"].to_numpy(float), C])
Zw = np.column_stack([z, C]) * w[:, None]
A = np.linalg.inv(Zw.T @ X)
b = A @ Zw.T @ y
S = Zw * (y - X @ b)[:, None]
n, k = X.shape
V = A @ (S.T @ S) @ A.T * n / (n - k)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(np.sqrt(V[0, 0]))}, f)

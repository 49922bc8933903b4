import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["algebra", "remedial", "placement"])
df = df[(df["placement"] - 50).abs() < 14]
n = len(df)
x = df["placement"].to_numpy(float) - 50
y = df["algebra"].to_numpy(float)
z = (x < 0).astype(float)
w = 1 - np.abs(x) / 14

W = np.column_stack([np.ones(n), x, z * x])
X = np.column_stack([df["remedial"].to_numpy(float), W])
Zw = np.column_stack([z, W]) * w[:, None]
A = np.linalg.solve(Zw.T @ X, Zw.T)
b = A @ y
u = y - X @ b
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - 4))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["algebra", "placement", "remedial"])
df = df[(df["placement"] - 50).abs() < 14]
x = df["placement"].to_numpy(float) - 50
y = df["algebra"].to_numpy(float)
d = df["remedial"].to_numpy(float)
z = (x < 0).astype(float)
w = 1 - np.abs(x) / 14

C = np.column_stack([np.ones(len(x)), x, x * z])
X = np.column_stack([d, C])
ZW = np.column_stack([z, C]) * w[:, None]
A = np.linalg.inv(ZW.T @ X)
b = A @ (ZW.T @ y)
S = ZW * (y - X @ b)[:, None]
n, k = X.shape
V = A @ (S.T @ S) @ A.T * n / (n - k)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(np.sqrt(V[0, 0]))}, f)

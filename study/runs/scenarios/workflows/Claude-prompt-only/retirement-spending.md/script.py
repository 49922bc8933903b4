import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["age", "log_food", "retired"])
df = df[(df["age"] - 65).abs() < 3.5]
x = df["age"].to_numpy(float) - 65
y = df["log_food"].to_numpy(float)
z = (x >= 0).astype(float)
w = 1 - np.abs(x) / 3.5

C = np.column_stack([np.ones(len(x)), x, x * z])
X = np.column_stack([df["retired"].to_numpy(float), C])
Zw = np.column_stack([z, C]) * w[:, None]
A = np.linalg.solve(Zw.T @ X, Zw.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

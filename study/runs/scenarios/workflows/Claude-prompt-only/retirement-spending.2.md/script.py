import json
import numpy as np
import pandas as pd

c, h = 65.0, 3.5
d = pd.read_csv("data.csv").dropna(subset=["log_food", "retired", "age"])
d = d[(d["age"] - c).abs() < h]

x = d["age"].to_numpy(float) - c
z = (x >= 0).astype(float)
w = 1 - np.abs(x) / h
y = d["log_food"].to_numpy(float)
C = np.column_stack([np.ones(len(x)), x, x * z])
X = np.column_stack([d["retired"].to_numpy(float), C])
Zw = np.column_stack([z, C]) * w[:, None]

A = np.linalg.solve(Zw.T @ X, Zw.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(n / (n - k) * np.sum((A[0] * u) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

d = pd.read_csv("data.csv").dropna(subset=["symptoms", "insured", "name_drawn"]).assign(const=1.0)
y = d["symptoms"].to_numpy(float)
X = d[["insured", "const"]].to_numpy(float)
Z = d[["name_drawn", "const"]].to_numpy(float)

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(n / (n - k) * np.sum((A[0] * u) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

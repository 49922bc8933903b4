import json
import numpy as np
import pandas as pd

c, h = 28.0, 6.0
d = pd.read_csv("data.csv").dropna(subset=["heating", "insulated", "assessed_income"])
d = d[d["assessed_income"].between(c - h, c + h)]

x = d["assessed_income"].to_numpy(float) - c
z = (x < 0).astype(float)
y = d["heating"].to_numpy(float)
W = np.column_stack([np.ones(len(x)), x, x * z])
X = np.column_stack([d["insulated"].to_numpy(float), W])
Z = np.column_stack([z, W])

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(n / (n - k) * np.sum((A[0] * u) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["assessed_income", "heating", "insulated"])
df = df[(df["assessed_income"] - 28).abs() <= 6]
x = df["assessed_income"].to_numpy(float) - 28
y = df["heating"].to_numpy(float)
z = (x < 0).astype(float)

C = np.column_stack([np.ones(len(x)), x, x * z])
X = np.column_stack([df["insulated"].to_numpy(float), C])
Z = np.column_stack([z, C])
A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

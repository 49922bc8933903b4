import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["symptoms", "insured", "name_drawn"])
n = len(df)
y = df["symptoms"].to_numpy(float)
X = np.column_stack([df["insured"].to_numpy(float), np.ones(n)])
Z = np.column_stack([df["name_drawn"].to_numpy(float), np.ones(n)])

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

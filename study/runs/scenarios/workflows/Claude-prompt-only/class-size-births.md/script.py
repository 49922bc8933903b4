import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["reading", "class_size", "birth_surplus", "newcomers"])
n = len(df)
y = df["reading"].to_numpy(float)
X = np.column_stack([df["class_size"], df["newcomers"], np.ones(n)])
Z = np.column_stack([df["birth_surplus"], df["newcomers"], np.ones(n)])

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - X.shape[1]))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["emissions", "heat_pump", "rebate_letter", "house_age"])
df["const"] = 1.0
y = df["emissions"].to_numpy(float)
X = df[["heat_pump", "house_age", "const"]].to_numpy(float)
Z = df[["rebate_letter", "house_age", "const"]].to_numpy(float)

A = np.linalg.inv(Z.T @ X)
b = A @ (Z.T @ y)
S = Z * (y - X @ b)[:, None]
n, k = X.shape
V = A @ (S.T @ S) @ A.T * n / (n - k)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(np.sqrt(V[0, 0]))}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["emissions", "heat_pump", "rebate_letter", "house_age"])
df = df.assign(const=1.0)
y = df["emissions"].to_numpy(float)
X = df[["heat_pump", "const", "house_age"]].to_numpy(float)
Z = df[["rebate_letter", "const", "house_age"]].to_numpy(float)

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

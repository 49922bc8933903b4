import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=[
    "birth_weight", "cigarettes", "tax_relief", "course_cancelled",
    "deprivation", "represents"]).assign(const=1.0)
s = np.sqrt((df["represents"] / df["represents"].mean()).to_numpy(float))
y = df["birth_weight"].to_numpy(float) * s
X = df[["cigarettes", "deprivation", "const"]].to_numpy(float) * s[:, None]
Z = df[["tax_relief", "course_cancelled", "deprivation", "const"]].to_numpy(float) * s[:, None]

Xh = Z @ np.linalg.lstsq(Z, X, rcond=None)[0]
A = np.linalg.inv(Xh.T @ Xh)
b = A @ Xh.T @ y
S = Xh * (y - X @ b)[:, None]
n, k = X.shape
V = A @ (S.T @ S) @ A * n / (n - k)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(np.sqrt(V[0, 0]))}, f)

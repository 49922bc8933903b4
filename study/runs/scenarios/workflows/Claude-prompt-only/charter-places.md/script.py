import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["maths", "attended", "won_place", "campus", "prior_score"])
n = len(df)
y = df["maths"].to_numpy(float)
W = np.column_stack([df["prior_score"].to_numpy(float),
                     pd.get_dummies(df["campus"]).to_numpy(float)])
X = np.column_stack([df["attended"].to_numpy(float), W])
Z = np.column_stack([df["won_place"].to_numpy(float), W])

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - X.shape[1]))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

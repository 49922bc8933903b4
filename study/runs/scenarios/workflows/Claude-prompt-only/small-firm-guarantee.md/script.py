import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["credit_score", "guarantee", "sales_growth"])
df = df[(df["credit_score"] - 650).abs() <= 70]
n = len(df)
x = df["credit_score"].to_numpy(float) - 650
above = (x >= 0).astype(float)
W = np.column_stack([np.ones(n), x, above * x])
X = np.column_stack([df["guarantee"].to_numpy(float), W])
Z = np.column_stack([above, W])
y = df["sales_growth"].to_numpy(float)

P = np.linalg.solve(Z.T @ X, Z.T)
beta = P @ y
var = np.sum((P[0] * (y - X @ beta)) ** 2) * n / (n - X.shape[1])

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta[0]), "se": float(np.sqrt(var))}, f)

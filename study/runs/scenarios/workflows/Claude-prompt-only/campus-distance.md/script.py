import json
import numpy as np
import pandas as pd

covs = ["town_size", "siblings_born", "father_education"]
df = pd.read_csv("data.csv").dropna(subset=["log_earnings", "education", "local_places"] + covs)
df = df.assign(const=1.0)
y = df["log_earnings"].to_numpy(float)
X = df[["education", "const"] + covs].to_numpy(float)
Z = df[["local_places", "const"] + covs].to_numpy(float)

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(np.sum((A[0] * u) ** 2) * n / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["town", "year", "retail_jobs", "open_sundays", "residents"])
df = df[df["residents"] > 0]
g = pd.factorize(df["town"])[0]
w = df["residents"].to_numpy(float)
years = pd.get_dummies(df["year"], drop_first=True).to_numpy(float)
M = np.column_stack([df[["retail_jobs", "open_sundays"]].to_numpy(float), years])

# Absorb the town effects with weighted means
sums = np.column_stack([np.bincount(g, weights=w * c) for c in M.T])
means = sums / np.bincount(g, weights=w)[:, None]
M = (M - means[g]) * np.sqrt(w)[:, None]
y, X = M[:, 0], M[:, 1:]

A = np.linalg.pinv(X.T @ X) @ X.T
b = A @ y
s = np.bincount(g, weights=A[0] * (y - X @ b))
n, G, k = len(y), len(s), X.shape[1] + 1
se = np.sqrt((s @ s) * G / (G - 1) * (n - 1) / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

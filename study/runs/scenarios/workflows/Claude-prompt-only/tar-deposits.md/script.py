import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["lung_capacity", "pack_years", "tar"])
y, d, m = df[["lung_capacity", "pack_years", "tar"]].to_numpy(float).T
one = np.ones(len(y))

def slope(v, X):
    A = np.linalg.solve(X.T @ X, X.T)
    coef = A @ v
    n, k = X.shape
    return coef[0], A[0] * (v - X @ coef) * np.sqrt(n / (n - k))

a, ia = slope(m, np.column_stack([d, one]))
b, ib = slope(y, np.column_stack([m, d, one]))
infl = b * ia + a * ib

with open("result.json", "w") as f:
    json.dump({"estimate": float(a * b), "se": float(np.sqrt(infl @ infl))}, f)

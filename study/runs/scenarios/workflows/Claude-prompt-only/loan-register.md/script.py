import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["lender", "year", "bad_loans", "in_register"])
g = pd.factorize(df["lender"])[0]
years = pd.get_dummies(df["year"], drop_first=True).to_numpy(float)
M = pd.DataFrame(np.column_stack([df[["bad_loans", "in_register"]].to_numpy(float), years]))
M = (M - M.groupby(g).transform("mean")).to_numpy()
y, X = M[:, 0], M[:, 1:]

A = np.linalg.pinv(X.T @ X) @ X.T
b = A @ y
s = np.bincount(g, weights=A[0] * (y - X @ b))
n, G, k = len(y), len(s), X.shape[1] + 1
se = np.sqrt((s @ s) * G / (G - 1) * (n - 1) / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["luclms", "has_zone", "city", "year"])
y = df["luclms"].to_numpy(float)
treated = df["has_zone"].to_numpy() == 1
X = np.column_stack([
    pd.get_dummies(df["city"]).to_numpy(float),
    pd.get_dummies(df["year"], drop_first=True).to_numpy(float),
])

P = np.linalg.pinv(X[~treated], rcond=1e-10)
gap = y - X @ (P @ y[~treated])
att = gap[treated].mean()

# Each row's contribution: second step if treated, first step otherwise
psi = np.zeros(len(df))
psi[treated] = (gap[treated] - att) / treated.sum()
psi[~treated] = -(X[treated].mean(axis=0) @ P) * gap[~treated]

scores = np.bincount(pd.factorize(df["city"])[0], weights=psi)
G = len(scores)
se = np.sqrt(G / (G - 1) * np.sum(scores ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(att), "se": float(se)}, f)

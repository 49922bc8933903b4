import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["catchment", "birth_year", "birth_weight", "small_ward"])
cols = {}
for t in sorted(df["birth_year"].astype(int).unique()):
    if t != 2005:
        year = (df["birth_year"] == t).astype(float)
        cols[f"year_{t}"] = year
        cols[f"effect_{t}"] = year * df["small_ward"]
design = pd.DataFrame(cols)
j = list(design.columns).index("effect_2007")
g = df["catchment"]

def within(a):
    return (a - a.groupby(g).transform("mean")).to_numpy(float)

X, y = within(design), within(df["birth_weight"])
bread = np.linalg.pinv(X.T @ X)
beta = bread @ X.T @ y
u = y - X @ beta
S = pd.DataFrame(X * u[:, None]).groupby(g.to_numpy()).sum().to_numpy()
n, k = X.shape
G = len(S)
V = bread @ S.T @ S @ bread * G / (G - 1) * (n - 1) / (n - k - 1)

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta[j]), "se": float(np.sqrt(V[j, j]))}, f)

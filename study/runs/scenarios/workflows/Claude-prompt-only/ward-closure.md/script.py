import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["catchment", "birth_year", "birth_weight", "small_ward"])
df = df.reset_index(drop=True)

years = sorted(int(t) for t in df["birth_year"].unique() if t != 2005)
cols = {}
for t in years:
    is_t = (df["birth_year"] == t).astype(float)
    cols[f"year_{t}"] = is_t
    cols[f"event_{t}"] = is_t * df["small_ward"]
M = pd.DataFrame(cols)
j = list(M.columns).index("event_2007")

# Absorb the catchment effects
g = pd.factorize(df["catchment"])[0]
X = (M - M.groupby(g).transform("mean")).to_numpy(float)
y = (df["birth_weight"] - df["birth_weight"].groupby(g).transform("mean")).to_numpy(float)

A = np.linalg.pinv(X.T @ X) @ X.T
b = A @ y
u = y - X @ b
s = np.bincount(g, weights=A[j] * u)
n, G, k = len(y), len(s), X.shape[1] + 1
se = np.sqrt((s @ s) * G / (G - 1) * (n - 1) / (n - k))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[j]), "se": float(se)}, f)

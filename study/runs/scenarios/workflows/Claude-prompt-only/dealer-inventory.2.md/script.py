import json
import numpy as np
import pandas as pd

v = ["trading_cost", "inventory", "currency_profit"]
d = pd.read_csv("data.csv").dropna(subset=v + ["bond", "quarter"])

Q = pd.get_dummies(d["quarter"], prefix="q", drop_first=True)
M = pd.concat([d[v], Q], axis=1).astype(float)
M = (M - M.groupby(d["bond"]).transform("mean")).to_numpy()
V, T = M[:, :3], M[:, 3:]
y, x, z = (V - T @ np.linalg.lstsq(T, V, rcond=None)[0]).T

b = (z @ y) / (z @ x)
u = y - b * x
scores = np.bincount(pd.factorize(d["bond"])[0], weights=z * u)
n, k, G = len(d), T.shape[1] + 2, len(scores)
se = np.sqrt(G / (G - 1) * (n - 1) / (n - k) * np.sum(scores ** 2)) / abs(z @ x)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b), "se": float(se)}, f)

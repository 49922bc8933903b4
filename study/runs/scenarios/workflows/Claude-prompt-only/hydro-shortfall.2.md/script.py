import json
import numpy as np
import pandas as pd

cols = ["sulphur_dioxide", "coal_share", "snow_deficit"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["province", "year"])
g = pd.factorize(df["province"])[0]
years = pd.get_dummies(df["year"], prefix="t", drop_first=True)
M = pd.concat([df[cols], years], axis=1).astype(float)
M = (M - M.groupby(g).transform("mean")).to_numpy()
V, W = M[:, :3], M[:, 3:]
y, d, z = (V - W @ np.linalg.lstsq(W, V, rcond=None)[0]).T

est = (z @ y) / (z @ d)
s = np.bincount(g, weights=z * (y - est * d))
n, G, k = len(df), len(s), W.shape[1] + 2
se = np.sqrt(G / (G - 1) * (n - 1) / (n - k) * (s @ s)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

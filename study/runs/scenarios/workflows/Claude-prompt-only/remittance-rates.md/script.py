import json
import numpy as np
import pandas as pd

cols = ["child_hours", "remittances", "currency_gain"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["household", "round"])
M = pd.concat([df[cols], pd.get_dummies(df["round"], prefix="t", drop_first=True)],
              axis=1).astype(float)
M = (M - M.groupby(df["household"]).transform("mean")).to_numpy()
R, T = M[:, :3], M[:, 3:]
y, d, z = (R - T @ np.linalg.lstsq(T, R, rcond=None)[0]).T

est = (z @ y) / (z @ d)
score = np.bincount(pd.factorize(df["household"])[0], weights=z * (y - est * d))
G, n, k = len(score), len(y), T.shape[1] + 2
se = np.sqrt(G / (G - 1) * (n - 1) / (n - k) * (score @ score)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

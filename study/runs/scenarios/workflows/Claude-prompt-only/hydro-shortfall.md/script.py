import json
import numpy as np
import pandas as pd

cols = ["sulphur_dioxide", "coal_share", "snow_deficit"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["province", "year"])
M = pd.concat([df[cols], pd.get_dummies(df["year"], prefix="t", drop_first=True)],
              axis=1).astype(float)
M = (M - M.groupby(df["province"]).transform("mean")).to_numpy()
R, T = M[:, :3], M[:, 3:]
y, d, z = (R - T @ np.linalg.lstsq(T, R, rcond=None)[0]).T

est = (z @ y) / (z @ d)
score = np.bincount(pd.factorize(df["province"])[0], weights=z * (y - est * d))
G, n, k = len(score), len(y), T.shape[1] + 2
se = np.sqrt(G / (G - 1) * (n - 1) / (n - k) * (score @ score)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

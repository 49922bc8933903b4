import json
import numpy as np
import pandas as pd

cols = ["sick_days", "opioid", "usual_share"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["hospital", "doctor"])
M = df[cols].astype(float)
y, d, z = (M - M.groupby(df["hospital"]).transform("mean")).to_numpy().T

est = (z @ y) / (z @ d)
score = np.bincount(pd.factorize(df["doctor"])[0], weights=z * (y - est * d))
G, n, k = len(score), len(y), df["hospital"].nunique() + 1
se = np.sqrt(G / (G - 1) * (n - 1) / (n - k) * (score @ score)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

cols = ["log_capital", "granted", "allowance"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["division", "examiner"])
V = df[cols].astype(float)
y, d, z = (V - V.groupby(df["division"]).transform("mean")).to_numpy().T

est = (z @ y) / (z @ d)
s = np.bincount(pd.factorize(df["examiner"])[0], weights=z * (y - est * d))
n, G, k = len(df), len(s), df["division"].nunique() + 1
se = np.sqrt(G / (G - 1) * (n - 1) / (n - k) * (s @ s)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

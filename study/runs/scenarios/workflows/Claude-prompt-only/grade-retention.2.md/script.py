import json
import numpy as np
import pandas as pd

cols = ["later_score", "repeated", "strictness"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["district", "assessor"])
V = df[cols].astype(float)
y, d, z = (V - V.groupby(df["district"]).transform("mean")).to_numpy().T

est = (z @ y) / (z @ d)
s = np.bincount(pd.factorize(df["assessor"])[0], weights=z * (y - est * d))
n, G, k = len(df), len(s), df["district"].nunique() + 1
se = np.sqrt(G / (G - 1) * (n - 1) / (n - k) * (s @ s)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

cols = ["weeks_worked", "detained", "past_rate"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["court", "magistrate"])
within = df[cols] - df.groupby("court")[cols].transform("mean")
y, d, z = within.to_numpy(float).T

est = (z @ y) / (z @ d)
scores = np.bincount(pd.factorize(df["magistrate"])[0], weights=z * (y - est * d))
n, G, k = len(df), len(scores), df["court"].nunique() + 1
var = G / (G - 1) * (n - 1) / (n - k) * (scores @ scores) / (z @ d) ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

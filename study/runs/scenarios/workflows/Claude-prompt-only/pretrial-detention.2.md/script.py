import json
import numpy as np
import pandas as pd

v = ["weeks_worked", "detained", "past_rate"]
d = pd.read_csv("data.csv").dropna(subset=v + ["court", "magistrate"])
r = d[v] - d.groupby("court")[v].transform("mean")
y, x, z = (r[c].to_numpy(float) for c in v)

b = (z @ y) / (z @ x)
u = y - b * x
scores = np.bincount(pd.factorize(d["magistrate"])[0], weights=z * u)
n, k, G = len(d), d["court"].nunique() + 1, len(scores)
se = np.sqrt(G / (G - 1) * (n - 1) / (n - k) * np.sum(scores ** 2)) / abs(z @ x)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b), "se": float(se)}, f)

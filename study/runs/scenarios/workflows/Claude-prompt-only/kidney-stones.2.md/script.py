import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["clearance", "laser", "stone_class"])
n = len(df)
rows = []
for _, g in df.groupby("stone_class"):
    a = g.loc[g["laser"] == 1, "clearance"]
    b = g.loc[g["laser"] == 0, "clearance"]
    rows.append((len(g) / n, a.mean() - b.mean(), a.var() / len(a) + b.var() / len(b)))
share, diff, v = np.array(rows).T
est = share @ diff
var = share ** 2 @ v + share @ (diff - est) ** 2 / n

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

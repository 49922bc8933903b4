import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["fire_break", "fuel_class", "log_burnt"])
n = len(df)
rows = []
for _, g in df.groupby("fuel_class"):
    a = g.loc[g["fire_break"] == 1, "log_burnt"]
    b = g.loc[g["fire_break"] == 0, "log_burnt"]
    rows.append((len(g) / n, a.mean() - b.mean(), a.var() / len(a) + b.var() / len(b)))
share, diff, v = np.array(rows).T
est = share @ diff
var = share ** 2 @ v + share @ (diff - est) ** 2 / n

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

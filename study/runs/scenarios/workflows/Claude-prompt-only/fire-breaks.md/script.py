import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["log_burnt", "fire_break", "fuel_class"])
n = len(df)

rows = []
for _, g in df.groupby("fuel_class"):
    a = g.loc[g["fire_break"] == 1, "log_burnt"]
    b = g.loc[g["fire_break"] == 0, "log_burnt"]
    var = sum((s.var() if len(s) > 1 else g["log_burnt"].var()) / len(s) for s in (a, b))
    rows.append((len(g) / n, a.mean() - b.mean(), var))

w, tau, v = np.array(rows).T
est = w @ tau
se = np.sqrt((w ** 2) @ v + w @ ((tau - est) ** 2) / n)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

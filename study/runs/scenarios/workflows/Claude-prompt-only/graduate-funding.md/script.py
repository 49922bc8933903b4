import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["months", "stipend", "faculty"])
n = len(df)

rows = []
for _, g in df.groupby("faculty"):
    a = g.loc[g["stipend"] == 1, "months"]
    b = g.loc[g["stipend"] == 0, "months"]
    var = sum((s.var() if len(s) > 1 else g["months"].var()) / len(s) for s in (a, b))
    rows.append((len(g) / n, a.mean() - b.mean(), var))

w, tau, v = np.array(rows).T
est = w @ tau
se = np.sqrt((w ** 2) @ v + w @ ((tau - est) ** 2) / n)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

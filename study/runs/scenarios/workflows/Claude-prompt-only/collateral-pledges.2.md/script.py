import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["risk_grade", "margin_bp", "secured"])
n = len(df)
rows = []
for _, g in df.groupby("risk_grade"):
    a = g.loc[g["secured"] == 1, "margin_bp"]
    b = g.loc[g["secured"] == 0, "margin_bp"]
    rows.append((len(g) / n, a.mean() - b.mean(), a.var() / len(a) + b.var() / len(b)))
w, diff, v = np.array(rows).T
est = w @ diff
se = np.sqrt(w ** 2 @ v + w @ (diff - est) ** 2 / n)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

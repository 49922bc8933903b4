import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["margin_bp", "secured", "risk_grade"])
arm_var = df.groupby("secured")["margin_bp"].var()

rows = []
for grade, g in df.groupby("risk_grade"):
    y1 = g.loc[g["secured"] == 1, "margin_bp"]
    y0 = g.loc[g["secured"] == 0, "margin_bp"]
    if y1.empty or y0.empty:
        raise ValueError(f"Grade {grade} lacks secured or unsecured loans")
    v1 = y1.var() if len(y1) > 1 else arm_var.loc[1]
    v0 = y0.var() if len(y0) > 1 else arm_var.loc[0]
    rows.append((len(g), y1.mean() - y0.mean(), v1 / len(y1) + v0 / len(y0)))

size, diff, v = np.array(rows, dtype=float).T
share = size / size.sum()
est = share @ diff
var = (share ** 2) @ v + share @ ((diff - est) ** 2) / size.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

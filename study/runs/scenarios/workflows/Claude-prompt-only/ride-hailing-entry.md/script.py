import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["city", "year", "launch_year", "log_licence"])
Y = df.pivot(index="city", columns="year", values="log_licence")
cohort = df.groupby("city")["launch_year"].first().loc[Y.index].to_numpy()
n = len(Y)

total, rows, control = np.zeros(n), np.zeros(n), np.zeros(n)
for g in np.unique(cohort[cohort > 0]):
    base = max(t for t in Y.columns if t < g)
    for t in Y.columns[Y.columns >= g]:
        dy = (Y[t] - Y[base]).to_numpy(float)
        ok = np.isfinite(dy)
        tr, co = ok & (cohort == g), ok & (cohort == 0)
        if not tr.any() or not co.any():
            continue
        r = dy - dy[co].mean()
        total[tr] += r[tr]
        rows[tr] += 1
        control[co] += r[co] * tr.sum() / co.sum()

est = total.sum() / rows.sum()
psi = (total - est * rows - control) / rows.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(psi @ psi))}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["monitor", "year", "nitrogen_dioxide", "zone_year"])
Y = df.pivot_table(index="monitor", columns="year", values="nitrogen_dioxide")
G = df.groupby("monitor")["zone_year"].first().reindex(Y.index).to_numpy()
times = sorted(Y.columns)

sums, counts, control = np.zeros(len(Y)), np.zeros(len(Y)), np.zeros(len(Y))
for g in np.unique(G[G > 0]):
    pre = [t for t in times if t < g]
    if not pre:
        continue
    for t in [t for t in times if t >= g]:
        d = (Y[t] - Y[pre[-1]]).to_numpy(float)
        tr, co = (G == g) & np.isfinite(d), (G == 0) & np.isfinite(d)
        if not tr.any() or not co.any():
            continue
        r = d - d[co].mean()
        sums[tr] += r[tr]
        counts[tr] += 1
        control[co] += r[co] * tr.sum() / co.sum()

est = sums.sum() / counts.sum()
psi = (sums - est * counts - control) / counts.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(psi @ psi))}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["city", "year", "launch_year", "log_licence"])
Y = df.pivot(index="city", columns="year", values="log_licence")
G = df.groupby("city")["launch_year"].first().reindex(Y.index).to_numpy()
n = len(Y)

total, count, control = np.zeros(n), np.zeros(n), np.zeros(n)
for g in np.unique(G[G > 0]):
    base = max(t for t in Y.columns if t < g)
    for t in Y.columns[Y.columns >= g]:
        dy = (Y[t] - Y[base]).to_numpy(float)
        ok = ~np.isnan(dy)
        tr, co = ok & (G == g), ok & (G == 0)
        if not tr.any() or not co.any():
            continue
        m0 = dy[co].mean()
        total[tr] += dy[tr] - m0
        count[tr] += 1
        control[co] += tr.sum() / co.sum() * (dy[co] - m0)

est = total.sum() / count.sum()
inf = (total - est * count - control) / count.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(inf @ inf))}, f)

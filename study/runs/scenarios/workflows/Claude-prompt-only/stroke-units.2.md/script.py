import json
import numpy as np
import pandas as pd

d = pd.read_csv("data.csv").dropna(subset=["hospital", "year", "mortality", "opening_year"])
Y = d.pivot(index="hospital", columns="year", values="mortality")
G = d.groupby("hospital")["opening_year"].first().reindex(Y.index).to_numpy()
years = sorted(Y.columns)

cells = []
for g in np.unique(G[G > 0]):
    pre = [t for t in years if t < g]
    if not pre:
        continue
    for t in [t for t in years if t >= g]:
        dy = (Y[t] - Y[pre[-1]]).to_numpy(float)
        ok = np.isfinite(dy)
        tr = ok & (G == g)
        co = ok & ((G == 0) | (G > t))
        if not tr.any() or not co.any():
            continue
        m1, m0 = dy[tr].mean(), dy[co].mean()
        inf = np.zeros(len(G))
        inf[tr] = (dy[tr] - m1) / tr.sum()
        inf[co] = -(dy[co] - m0) / co.sum()
        cells.append((m1 - m0, tr, inf))

total = sum(tr.sum() for _, tr, _ in cells)
est = sum(a * tr.sum() for a, tr, _ in cells) / total
psi = sum(tr.sum() * inf + tr * (a - est) for a, tr, inf in cells) / total
se = np.sqrt(np.sum(psi ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["hospital", "year", "mortality", "opening_year"])
Y = df.pivot(index="hospital", columns="year", values="mortality").sort_index(axis=1)
start = df.groupby("hospital")["opening_year"].first().reindex(Y.index).to_numpy()
years = Y.columns.to_numpy()
G = len(Y)

cells = []
for g in np.unique(start[start > 0]):
    if not (years < g).any():
        continue
    base = years[years < g].max()
    for t in years[years >= g]:
        dy = (Y[t] - Y[base]).to_numpy(float)
        ok = np.isfinite(dy)
        tr = ok & (start == g)
        co = ok & ((start == 0) | (start > t))
        if tr.any() and co.any():
            cells.append((dy, tr, co))

N = sum(tr.sum() for _, tr, _ in cells)
est = sum(tr.sum() * (dy[tr].mean() - dy[co].mean()) for dy, tr, co in cells) / N

infl = np.zeros(G)
for dy, tr, co in cells:
    m0 = dy[co].mean()
    infl[tr] += (dy[tr] - m0 - est) / N
    infl[co] -= tr.sum() / co.sum() * (dy[co] - m0) / N
se = np.sqrt(G / (G - 1) * (infl @ infl))

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

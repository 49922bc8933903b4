import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["school", "school_year", "attendance", "first_year"])
Y = df.pivot_table(index="school", columns="school_year", values="attendance")
G = df.groupby("school")["first_year"].first().reindex(Y.index).to_numpy()
times = sorted(Y.columns)

cells = []
for g in np.unique(G[G > 0]):
    pre = [t for t in times if t < g]
    post = [t for t in times if t >= g]
    if not pre:
        continue
    for t in post:
        d = (Y[t] - Y[pre[-1]]).to_numpy(float)
        tr, co = (G == g) & np.isfinite(d), (G == 0) & np.isfinite(d)
        if tr.any() and co.any():
            cells.append((d, tr, co, 1.0 / len(post)))

total = sum(w * tr.sum() for d, tr, co, w in cells)
est = sum(w * (d[tr] - d[co].mean()).sum() for d, tr, co, w in cells) / total

psi = np.zeros(len(Y))
for d, tr, co, w in cells:
    m = d[co].mean()
    psi[tr] += w * (d[tr] - m - est) / total
    psi[co] -= w * tr.sum() / co.sum() * (d[co] - m) / total

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(psi @ psi))}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["firm", "year", "intake_year", "log_exports", "research"])
Y = df.pivot(index="firm", columns="year", values="log_exports")
info = df.groupby("firm")[["intake_year", "research"]].first().reindex(Y.index)
G = info["intake_year"].to_numpy()
n = len(Y)
X = np.column_stack([np.ones(n), info["research"].to_numpy(float)])

cells, count = [], np.zeros(n)
for g in np.unique(G[G > 0]):
    base = max(t for t in Y.columns if t < g)
    for t in Y.columns[Y.columns >= g]:
        dy = (Y[t] - Y[base]).to_numpy(float)
        ok = ~np.isnan(dy)
        tr, co = ok & (G == g), ok & (G == 0)
        if tr.any() and co.any():
            cells.append((dy, tr, co))
            count[tr] += 1

tau, control = np.zeros(n), np.zeros(n)
for dy, tr, co in cells:
    P = np.linalg.pinv(X[co])
    r = dy - X @ (P @ dy[co])
    w = 1 / count[tr]
    tau[tr] += w * r[tr]
    control[co] += ((w @ X[tr]) @ P) * r[co]

treated = count > 0
est = tau[treated].mean()
inf = (np.where(treated, tau - est, 0.0) - control) / treated.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(inf @ inf))}, f)

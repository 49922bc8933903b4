import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["community", "year", "cleared", "frontier", "title_year"])
Y = df.pivot_table(index="community", columns="year", values="cleared")
U = df.groupby("community")[["title_year", "frontier"]].first().reindex(Y.index)
G = U["title_year"].to_numpy()
X = np.column_stack([np.ones(len(U)), U["frontier"].to_numpy(float)])
times = sorted(Y.columns)

sums, counts, control = np.zeros(len(Y)), np.zeros(len(Y)), np.zeros(len(Y))
for g in np.unique(G[G > 0]):
    pre = [t for t in times if t < g]
    if not pre:
        continue
    for t in [t for t in times if t >= g]:
        d = (Y[t] - Y[pre[-1]]).to_numpy(float)
        tr, co = (G == g) & np.isfinite(d), (G == 0) & np.isfinite(d)
        if not tr.any() or co.sum() < 2:
            continue
        A = np.linalg.inv(X[co].T @ X[co])
        r = d - X @ (A @ X[co].T @ d[co])
        sums[tr] += r[tr]
        counts[tr] += 1
        control[co] += r[co] * (X[co] @ A @ X[tr].sum(axis=0))

est = sums.sum() / counts.sum()
psi = (sums - est * counts - control) / counts.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(psi @ psi))}, f)

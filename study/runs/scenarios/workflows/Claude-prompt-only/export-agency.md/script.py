import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["firm", "year", "intake_year", "log_exports", "research"])
Y = df.pivot(index="firm", columns="year", values="log_exports")
info = df.groupby("firm")[["intake_year", "research"]].first().loc[Y.index]
cohort = info["intake_year"].to_numpy()
n = len(Y)
X = np.column_stack([np.ones(n), info["research"].to_numpy(float)])

effect = np.full(n, np.nan)
psi = np.zeros(n)
for g in np.unique(cohort[cohort > 0]):
    base = max(t for t in Y.columns if t < g)
    post = [t for t in Y.columns if t >= g]
    dy = (Y[post].mean(axis=1) - Y[base]).to_numpy(float)
    ok = np.isfinite(dy)
    tr, co = ok & (cohort == g), ok & (cohort == 0)
    A = np.linalg.solve(X[co].T @ X[co], X[co].T)
    r = dy - X @ (A @ dy[co])
    effect[tr] = r[tr]
    psi[co] -= (X[tr].sum(axis=0) @ A) * r[co]

used = np.isfinite(effect)
est = effect[used].mean()
psi[used] += effect[used] - est
se = np.sqrt(psi @ psi) / used.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

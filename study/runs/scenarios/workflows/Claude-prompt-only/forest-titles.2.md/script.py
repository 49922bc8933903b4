import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["community", "year", "cleared", "frontier", "title_year"])
wide = df.pivot(index="community", columns="year", values="cleared").sort_index(axis=1)
info = df.groupby("community")[["title_year", "frontier"]].first().loc[wide.index]
years = wide.columns.to_numpy()
Y = wide.to_numpy(float)
G = info["title_year"].to_numpy()
n = len(Y)
X = np.column_stack([np.ones(n), info["frontier"].to_numpy(float)])


def att(Y, G, X):
    gaps = []
    for g in np.unique(G[G > 0]):
        earlier = np.flatnonzero(years < g)
        if len(earlier) == 0:
            continue
        for t in np.flatnonzero(years >= g):
            dy = Y[:, t] - Y[:, earlier[-1]]
            ok = np.isfinite(dy)
            control, treated = ok & (G == 0), ok & (G == g)
            if control.sum() < 2:
                return np.nan
            b = np.linalg.lstsq(X[control], dy[control], rcond=None)[0]
            gaps.append(dy[treated] - X[treated] @ b)
    return np.concatenate(gaps).mean() if gaps else np.nan


est = att(Y, G, X)
rng = np.random.default_rng(0)
draws = []
for _ in range(2000):
    i = rng.integers(n, size=n)
    draws.append(att(Y[i], G[i], X[i]))

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.nanstd(draws, ddof=1))}, f)

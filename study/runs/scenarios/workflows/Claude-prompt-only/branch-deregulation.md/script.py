import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["region", "year", "log_loans", "open_market"])
df = df[df["region"].isin(df.loc[df["open_market"] == 0, "region"])]

# Each region's contribution, after removing its own untreated mean
years = np.sort(df["year"].unique())
XX, Xy, Sx, Sy, N = [], [], [], [], []
for _, r in df.groupby("region"):
    X = (r["year"].to_numpy()[:, None] == years[None, 1:]).astype(float)
    y = r["log_loans"].to_numpy(float)
    t = r["open_market"].to_numpy() == 1
    X = X - X[~t].mean(axis=0)
    y = y - y[~t].mean()
    XX.append(X[~t].T @ X[~t])
    Xy.append(X[~t].T @ y[~t])
    Sx.append(X[t].sum(axis=0))
    Sy.append(y[t].sum())
    N.append(t.sum())
parts = [np.array(a, dtype=float) for a in (XX, Xy, Sx, Sy, N)]
totals = [a.sum(axis=0) for a in parts]

def att(xx, xy, sx, sy, n):
    year_levels = np.linalg.lstsq(xx, xy, rcond=None)[0]
    return (sy - sx @ year_levels) / n

est = att(*totals)
G = len(N)
jack = np.array([att(*[tot - a[i] for tot, a in zip(totals, parts)]) for i in range(G)])
se = np.sqrt((G - 1) / G * np.sum((jack - jack.mean()) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

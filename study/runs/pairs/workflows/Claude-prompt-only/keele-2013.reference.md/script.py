import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["log_spending", "fips", "year", "limits_since"]
).reset_index(drop=True)
g = df["limits_since"].to_numpy()
t = df["year"].to_numpy()

cells, counts = [], []
for cohort in np.unique(g[g > 0]):
    for year in np.unique(t[g == cohort]):
        if year == cohort - 1:
            continue
        on = ((g == cohort) & (t == year)).astype(float)
        cells.append(on)
        counts.append(on.sum() if year >= cohort else 0.0)

years = pd.get_dummies(df["year"], drop_first=True).to_numpy(float)
X = pd.DataFrame(np.column_stack(cells + [years]))
w = np.concatenate([counts, np.zeros(years.shape[1])])
w /= w.sum()

# Absorb the state effects
X = (X - X.groupby(df["fips"]).transform("mean")).to_numpy()
y = (df["log_spending"]
     - df.groupby("fips")["log_spending"].transform("mean")).to_numpy()

P = np.linalg.pinv(X, rcond=1e-10)
beta = P @ y
resid = y - X @ beta

scores = pd.Series((w @ P) * resid).groupby(df["fips"]).sum().to_numpy()
n, G = len(df), len(scores)
k = np.linalg.matrix_rank(X) + 1
var = G / (G - 1) * (n - 1) / (n - k) * np.sum(scores ** 2)

with open("result.json", "w") as f:
    json.dump({"estimate": float(w @ beta), "se": float(np.sqrt(var))}, f)

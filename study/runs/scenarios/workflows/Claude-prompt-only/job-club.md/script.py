import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

cols = ["months_out", "last_pay"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["joined", "earnings"])
X = np.column_stack([np.ones(len(df)), df[cols].to_numpy(float)])
d = df["joined"].to_numpy(float)
y = df["earnings"].to_numpy(float)

p = sm.Logit(d, X).fit(disp=0, maxiter=100).predict(X)
w = (1 - d) * p / (1 - p)
m1, m0 = np.average(y, weights=d), np.average(y, weights=w)

r1 = d * (y - m1) / d.sum()
r0 = w * (y - m0) / w.sum()
H = (X.T * (p * (1 - p))) @ X
influence = r1 - r0 - (d - p) * (X @ np.linalg.solve(H, X.T @ r0))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(influence @ influence))}, f)

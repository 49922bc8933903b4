import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["chronic", "distance", "activity"]
df = pd.read_csv("data.csv").dropna(subset=["ill_days", "jab"] + covs)
n = len(df)
y = df["ill_days"].to_numpy(float)
d = df["jab"].to_numpy(float)
C = df[covs].to_numpy(float)
X = np.column_stack([np.ones(n), (C - C.mean(0)) / C.std(0)])

p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
w1 = d / p
w0 = (1 - d) / (1 - p)
m1 = np.average(y, weights=w1)
m0 = np.average(y, weights=w0)

a1 = w1 * (y - m1) / w1.sum()
a0 = w0 * (y - m0) / w0.sum()
H = X.T @ (X * (p * (1 - p))[:, None])
grad = -X.T @ (a1 * (1 - p) + a0 * p)
psi = a1 - a0 + (d - p) * (X @ np.linalg.solve(H, grad))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(psi @ psi))}, f)

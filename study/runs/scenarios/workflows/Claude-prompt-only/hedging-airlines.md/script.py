import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["fuel_share", "indexed_sales"]
df = pd.read_csv("data.csv").dropna(subset=["cash_volatility", "hedges"] + covs)
n = len(df)
y = df["cash_volatility"].to_numpy(float)
d = df["hedges"].to_numpy(float)
C = df[covs].to_numpy(float)
X = np.column_stack([np.ones(n), (C - C.mean(0)) / C.std(0)])

p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
w1 = d
w0 = (1 - d) * p / (1 - p)
m1 = np.average(y, weights=w1)
m0 = np.average(y, weights=w0)

a1 = w1 * (y - m1) / w1.sum()
a0 = w0 * (y - m0) / w0.sum()
H = X.T @ (X * (p * (1 - p))[:, None])
grad = -X.T @ a0
psi = a1 - a0 + (d - p) * (X @ np.linalg.solve(H, grad))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(psi @ psi))}, f)

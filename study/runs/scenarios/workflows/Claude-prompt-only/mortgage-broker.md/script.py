import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["loan_to_value", "years_with_bank", "income"]
df = pd.read_csv("data.csv").dropna(subset=["rate_bp", "broker"] + covs)
n = len(df)
y = df["rate_bp"].to_numpy(float)
d = df["broker"].to_numpy(float)
C = df[covs].to_numpy(float)
X = np.column_stack([np.ones(n), (C - C.mean(0)) / C.std(0)])

p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
keep = (p >= 0.1) & (p <= 0.9)
w1, w0 = np.zeros(n), np.zeros(n)
w1[keep] = d[keep] / p[keep]
w0[keep] = (1 - d[keep]) / (1 - p[keep])
m1 = np.average(y, weights=w1)
m0 = np.average(y, weights=w0)

a1 = w1 * (y - m1) / w1.sum()
a0 = w0 * (y - m0) / w0.sum()
H = X.T @ (X * (p * (1 - p))[:, None])
grad = -X.T @ (a1 * (1 - p) + a0 * p)
psi = a1 - a0 + (d - p) * (X @ np.linalg.solve(H, grad))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(psi @ psi))}, f)

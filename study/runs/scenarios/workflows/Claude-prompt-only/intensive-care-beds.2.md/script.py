import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["severity", "oxygen"]
d = pd.read_csv("data.csv").dropna(subset=["recovery", "intensive_care"] + covs)
y = d["recovery"].to_numpy(float)
t = d["intensive_care"].to_numpy(float)
C = d[covs].to_numpy(float)
X = sm.add_constant((C - C.mean(axis=0)) / C.std(axis=0))

p = sm.Logit(t, X).fit(disp=0, maxiter=200).predict(X)
keep = (p >= 0.1) & (p <= 0.9)

w1, w0 = np.zeros(len(y)), np.zeros(len(y))
w1[keep] = t[keep] / p[keep]
w0[keep] = (1 - t[keep]) / (1 - p[keep])
w1, w0 = w1 / w1.sum(), w0 / w0.sum()
m1, m0 = w1 @ y, w0 @ y

# Influence function, with the term for the estimated logit
a1, a0 = w1 * (y - m1), w0 * (y - m0)
grad = -X.T @ (a1 * (1 - p) + a0 * p)
H = X.T @ (X * (p * (1 - p))[:, None])
psi = a1 - a0 + (t - p) * (X @ np.linalg.solve(H, grad))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(np.sum(psi ** 2)))}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["parent_education", "crowding", "vocabulary"]
d = pd.read_csv("data.csv").dropna(subset=["reasoning", "lessons"] + covs)
y = d["reasoning"].to_numpy(float)
t = d["lessons"].to_numpy(float)
C = d[covs].to_numpy(float)
X = sm.add_constant((C - C.mean(axis=0)) / C.std(axis=0))

p = sm.Logit(t, X).fit(disp=0, maxiter=200).predict(X)
w1, w0 = t / p, (1 - t) / (1 - p)
w1, w0 = w1 / w1.sum(), w0 / w0.sum()
m1, m0 = w1 @ y, w0 @ y

# Influence function, with the term for the estimated logit
a1, a0 = w1 * (y - m1), w0 * (y - m0)
grad = -X.T @ (a1 * (1 - p) + a0 * p)
H = X.T @ (X * (p * (1 - p))[:, None])
psi = a1 - a0 + (t - p) * (X @ np.linalg.solve(H, grad))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(np.sum(psi ** 2)))}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["entry_score", "absences"]
df = pd.read_csv("data.csv").dropna(subset=["final_mark", "fast_stream"] + covs)
y = df["final_mark"].to_numpy(float)
d = df["fast_stream"].to_numpy(float)
Z = df[covs].to_numpy(float)
n = len(y)
X = np.column_stack([np.ones(n), (Z - Z.mean(0)) / Z.std(0)])

p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
keep = (p >= 0.1) & (p <= 0.9)
w1, w0 = np.zeros(n), np.zeros(n)
w1[keep] = d[keep] / p[keep]
w0[keep] = (1 - d[keep]) / (1 - p[keep])
w1 /= w1.sum()
w0 /= w0.sum()
m1, m0 = w1 @ y, w0 @ y

u1, u0 = w1 * (y - m1), w0 * (y - m0)
H = X.T @ (X * (p * (1 - p))[:, None])
grad = -X.T @ (u1 * (1 - p) + u0 * p)
inf = u1 - u0 + (d - p) * (X @ np.linalg.solve(H, grad))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(inf @ inf))}, f)

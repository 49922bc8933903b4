import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["months_out", "last_pay"]
df = pd.read_csv("data.csv").dropna(subset=["earnings", "joined"] + covs)
y = df["earnings"].to_numpy(float)
d = df["joined"].to_numpy(float)
Z = df[covs].to_numpy(float)
X = np.column_stack([np.ones(len(y)), (Z - Z.mean(0)) / Z.std(0)])

p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
w1 = d / d.sum()
w0 = (1 - d) * p / (1 - p)
w0 /= w0.sum()
m1, m0 = w1 @ y, w0 @ y

u1, u0 = w1 * (y - m1), w0 * (y - m0)
H = X.T @ (X * (p * (1 - p))[:, None])
inf = u1 - u0 - (d - p) * (X @ np.linalg.solve(H, X.T @ u0))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(inf @ inf))}, f)

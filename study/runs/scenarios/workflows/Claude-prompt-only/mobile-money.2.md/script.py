import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["assets", "walk_minutes"]
df = pd.read_csv("data.csv").dropna(subset=["log_consumption", "account"] + covs)
y = df["log_consumption"].to_numpy(float)
d = df["account"].to_numpy(float)
Z = df[covs].to_numpy(float)
n = len(y)
X = np.column_stack([np.ones(n), (Z - Z.mean(0)) / Z.std(0)])

p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
c = d == 0
r = y - X @ np.linalg.lstsq(X[c], y[c], rcond=None)[0]

w1 = d / d.sum()
w0 = (1 - d) * p / (1 - p)
w0 = w0 / w0.sum()
a1, a0 = w1 @ r, w0 @ r

inf_b = (X * ((1 - d) * r)[:, None]) @ np.linalg.inv(X[c].T @ X[c])
inf_g = (X * (d - p)[:, None]) @ np.linalg.inv(X.T @ (X * (p * (1 - p))[:, None]))
inf = (w1 * (r - a1) - w0 * (r - a0)
       - inf_b @ (X.T @ (w1 - w0))
       - inf_g @ (X.T @ (w0 * (r - a0))))

with open("result.json", "w") as f:
    json.dump({"estimate": float(a1 - a0), "se": float(np.sqrt(inf @ inf))}, f)

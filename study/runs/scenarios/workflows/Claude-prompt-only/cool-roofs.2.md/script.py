import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["sun_hours", "tree_cover"]
df = pd.read_csv("data.csv").dropna(subset=["peak_heat", "coated"] + covs)
y = df["peak_heat"].to_numpy(float)
d = df["coated"].to_numpy(float)
Z = df[covs].to_numpy(float)
n = len(y)
X = np.column_stack([np.ones(n), (Z - Z.mean(0)) / Z.std(0)])

p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
m1 = X @ np.linalg.lstsq(X[d == 1], y[d == 1], rcond=None)[0]
m0 = X @ np.linalg.lstsq(X[d == 0], y[d == 0], rcond=None)[0]
psi = m1 - m0 + d * (y - m1) / p - (1 - d) * (y - m0) / (1 - p)

with open("result.json", "w") as f:
    json.dump({"estimate": float(psi.mean()), "se": float(psi.std(ddof=1) / np.sqrt(n))}, f)

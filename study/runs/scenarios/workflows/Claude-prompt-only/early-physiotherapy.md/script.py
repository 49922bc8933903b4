import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["first_pain", "fitness", "sleep_hours"]
df = pd.read_csv("data.csv").dropna(subset=["disability", "early_physio"] + covs)
y = df["disability"].to_numpy(float)
d = df["early_physio"].to_numpy(float)
X = sm.add_constant(df[covs].to_numpy(float))

p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
m1 = X @ np.linalg.lstsq(X[d == 1], y[d == 1], rcond=None)[0]
m0 = X @ np.linalg.lstsq(X[d == 0], y[d == 0], rcond=None)[0]
psi = m1 - m0 + d * (y - m1) / p - (1 - d) * (y - m0) / (1 - p)

with open("result.json", "w") as f:
    json.dump({"estimate": float(psi.mean()), "se": float(psi.std(ddof=1) / np.sqrt(len(psi)))}, f)

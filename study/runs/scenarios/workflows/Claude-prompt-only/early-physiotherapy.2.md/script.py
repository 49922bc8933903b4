import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

cols = ["first_pain", "fitness", "sleep_hours"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["disability", "early_physio"])
X = sm.add_constant(df[cols].to_numpy(float))
y = df["disability"].to_numpy(float)
d = df["early_physio"].to_numpy(float)

p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
m1 = sm.OLS(y[d == 1], X[d == 1]).fit().predict(X)
m0 = sm.OLS(y[d == 0], X[d == 0]).fit().predict(X)
psi = m1 - m0 + d * (y - m1) / p - (1 - d) * (y - m0) / (1 - p)

with open("result.json", "w") as f:
    json.dump({"estimate": float(psi.mean()), "se": float(psi.std(ddof=1) / np.sqrt(len(psi)))}, f)

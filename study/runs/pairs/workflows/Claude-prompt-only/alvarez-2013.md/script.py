import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv")
cols = ["age_group", "educ", "tech", "pol_info", "male", "white_collar", "not_full_time"]
X = sm.add_constant(df[cols].to_numpy(float))
d = df["electronic"].to_numpy(float)
y = df["very_easy"].to_numpy(float)

logit = sm.Logit(d, X).fit(disp=0)
p = logit.predict(X)
w = (1 - d) * p / (1 - p)
m1, m0 = y[d == 1].mean(), np.average(y, weights=w)

r1 = d * (y - m1) / d.sum()
r0 = w * (y - m0) / w.sum()
infl = r1 - r0 - (d - p) * (X @ logit.cov_params() @ (X.T @ r0))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(infl @ infl))}, f)

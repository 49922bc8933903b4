import json
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
for c in ["age", "smokeintensity", "smokeyrs", "wt71"]:
    df[c] = (df[c] - df[c].mean()) / df[c].std()  # numerical stability only

ps = smf.logit(
    "qsmk ~ female + nonwhite + age + I(age**2) + C(education)"
    " + smokeintensity + I(smokeintensity**2) + smokeyrs + I(smokeyrs**2)"
    " + C(exercise) + C(active) + wt71 + I(wt71**2)",
    data=df,
).fit(disp=0, maxiter=200)
X = ps.model.exog
p = np.asarray(ps.predict())
d = df["qsmk"].to_numpy(float)
y = df["wt82_71"].to_numpy(float)

w1, w0 = d / p, (1 - d) / (1 - p)
m1, m0 = np.average(y, weights=w1), np.average(y, weights=w0)
r1, r0 = w1 * (y - m1) / w1.sum(), w0 * (y - m0) / w0.sum()
grad = -X.T @ (r1 * (1 - p) + r0 * p)
H = X.T @ (X * (p * (1 - p))[:, None])
infl = r1 - r0 + (d - p) * (X @ np.linalg.solve(H, grad))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(infl @ infl))}, f)

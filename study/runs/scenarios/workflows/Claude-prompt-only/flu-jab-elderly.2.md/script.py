import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["chronic", "distance", "activity"]
df = pd.read_csv("data.csv").dropna(subset=covs + ["ill_days", "jab"])
X = sm.add_constant(((df[covs] - df[covs].mean()) / df[covs].std()).to_numpy(float))
d = df["jab"].to_numpy(float)
y = df["ill_days"].to_numpy(float)
p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)

w1, w0 = d / p, (1 - d) / (1 - p)
w1, w0 = w1 / w1.sum(), w0 / w0.sum()
m1, m0 = w1 @ y, w0 @ y
a1, a0 = w1 * (y - m1), w0 * (y - m0)

# Influence of each row, including its influence through the logit.
grad = -X.T @ (a1 * (1 - p) + a0 * p)
H = X.T @ (X * (p * (1 - p))[:, None])
infl = a1 - a0 + (d - p) * (X @ np.linalg.solve(H, grad))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(infl @ infl))}, f)

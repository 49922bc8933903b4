import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["marks", "fees_owed"]
df = pd.read_csv("data.csv").dropna(subset=["log_salary", "abroad"] + covs)
y = df["log_salary"].to_numpy(float)
d = df["abroad"].to_numpy(float)
X = sm.add_constant(df[covs].to_numpy(float))
p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)

w1 = d / d.sum()
w0 = (1 - d) * p / (1 - p)
w0 = w0 / w0.sum()
m1, m0 = w1 @ y, w0 @ y

# Influence of each row, including its influence through the logit
a1, a0 = w1 * (y - m1), w0 * (y - m0)
H = X.T @ (X * (p * (1 - p))[:, None])
infl = a1 - a0 - (d - p) * (X @ np.linalg.solve(H, X.T @ a0))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(infl @ infl))}, f)

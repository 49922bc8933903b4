import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

M = 4
covs = ["home_help", "age", "eyesight"]
df = pd.read_csv("data.csv").dropna(subset=["quality", "at_home"] + covs)
n = len(df)
y = df["quality"].to_numpy(float)
d = df["at_home"].to_numpy(float)
C = df[covs].to_numpy(float)
X = np.column_stack([np.ones(n), (C - C.mean(0)) / C.std(0)])
p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
treated, controls = np.flatnonzero(d == 1), np.flatnonzero(d == 0)


def nearest(i, pool, m):
    dist = np.abs(p[pool] - p[i])
    return pool[dist <= np.partition(dist, m - 1)[m - 1] + 1e-13]


K, K2, diffs = np.zeros(n), np.zeros(n), []
for i in treated:
    js = nearest(i, controls, M)
    diffs.append(y[i] - y[js].mean())
    K[js] += 1 / len(js)
    K2[js] += 1 / len(js) ** 2
diffs = np.array(diffs)
est = diffs.mean()

# Conditional variances from neighbours in the same arm
sigma2 = np.zeros(n)
for i in np.flatnonzero(K > 0):
    js = nearest(i, controls[controls != i], M)
    sigma2[i] = np.var(y[np.append(js, i)], ddof=1)

var = (np.sum((diffs - est) ** 2) + np.sum((K ** 2 - K2) * sigma2)) / len(treated) ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(var))}, f)

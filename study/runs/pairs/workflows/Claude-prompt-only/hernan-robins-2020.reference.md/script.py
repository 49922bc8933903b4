import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

curved = ["age", "smokeintensity", "smokeyrs", "wt71"]
factors = ["education", "exercise", "active"]
binary = ["female", "nonwhite"]
df = pd.read_csv("data.csv").dropna(
    subset=["wt82_71", "qsmk"] + curved + factors + binary
)

Z = pd.get_dummies(df[binary + curved + factors], columns=factors,
                   drop_first=True).astype(float)
for c in curved:
    Z[c + "_sq"] = Z[c] ** 2
Z = (Z - Z.mean()) / Z.std()
X = np.column_stack([np.ones(len(df)), Z.to_numpy()])
y = df["wt82_71"].to_numpy(float)
d = df["qsmk"].to_numpy(float)
n, k = X.shape

p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)
w1, w0 = d / p, (1 - d) / (1 - p)
mu1, mu0 = np.average(y, weights=w1), np.average(y, weights=w0)

g1, g0 = w1 * (y - mu1), w0 * (y - mu0)
psi = np.column_stack([X * (d - p)[:, None], g1, g0])

# Minus the mean Jacobian of the stacked equations
A = np.zeros((k + 2, k + 2))
A[:k, :k] = X.T @ (X * (p * (1 - p))[:, None]) / n
A[k, :k] = X.T @ (g1 * (1 - p)) / n
A[k + 1, :k] = -X.T @ (g0 * p) / n
A[k, k] = w1.mean()
A[k + 1, k + 1] = w0.mean()

infl = np.linalg.solve(A, psi.T)
se = np.sqrt(np.sum((infl[k] - infl[k + 1]) ** 2)) / n

with open("result.json", "w") as f:
    json.dump({"estimate": float(mu1 - mu0), "se": float(se)}, f)

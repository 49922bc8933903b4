import json
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.stats import norm

covs = ["married", "mage", "first_baby", "medu"]
df = pd.read_csv("data.csv").dropna(subset=["bweight", "smoked"] + covs)
Z = df[covs].astype(float)
Z["mage_sq"] = Z["mage"] ** 2
Z = (Z - Z.mean()) / Z.std()  # for conditioning; fitted values are unchanged
X = np.column_stack([np.ones(len(df)), Z.to_numpy()])
y = df["bweight"].to_numpy(float)
d = df["smoked"].to_numpy(float)
n = len(y)

probit = sm.Probit(d, X)
gamma = probit.fit(disp=0, maxiter=200).params
p, dens = norm.cdf(X @ gamma), norm.pdf(X @ gamma)

m1 = X @ np.linalg.lstsq(X[d == 1], y[d == 1], rcond=None)[0]
m0 = X @ np.linalg.lstsq(X[d == 0], y[d == 0], rcond=None)[0]
e1, e0 = d * (y - m1), (1 - d) * (y - m0)

score = m1 - m0 + e1 / p - e0 / (1 - p)
ate = score.mean()

# Derivatives of the summed AIPW score in each block of parameters
d_gamma = -X.T @ (dens * (e1 / p ** 2 + e0 / (1 - p) ** 2))
d_beta1 = X.T @ (1 - d / p)
d_beta0 = X.T @ ((1 - d) / (1 - p) - 1)

psi = (
    score - ate
    + probit.score_obs(gamma) @ np.linalg.solve(-probit.hessian(gamma), d_gamma)
    + e1 * (X @ np.linalg.solve(X[d == 1].T @ X[d == 1], d_beta1))
    + e0 * (X @ np.linalg.solve(X[d == 0].T @ X[d == 0], d_beta0))
)
se = np.sqrt(np.sum(psi ** 2)) / n

with open("result.json", "w") as f:
    json.dump({"estimate": float(ate), "se": float(se)}, f)

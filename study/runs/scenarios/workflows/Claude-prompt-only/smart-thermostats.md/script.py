import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

xs = ["floor_area", "holder_age", "insulation"]
df = pd.read_csv("data.csv").dropna(subset=["gas_use", "smart"] + xs)
y = df["gas_use"].to_numpy(float)
d = df["smart"].to_numpy(float)
Z = df[xs].to_numpy(float)
X = np.column_stack([np.ones(len(y)), (Z - Z.mean(0)) / Z.std(0)])
p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)

w1, w0 = d / p, (1 - d) / (1 - p)
w1, w0 = w1 / w1.sum(), w0 / w0.sum()
m1, m0 = w1 @ y, w0 @ y
a1, a0 = w1 * (y - m1), w0 * (y - m0)

grad = -X.T @ (a1 * (1 - p) + a0 * p)
H = X.T @ (X * (p * (1 - p))[:, None])
psi = a1 - a0 + (d - p) * (X @ np.linalg.solve(H, grad))

with open("result.json", "w") as f:
    json.dump({"estimate": float(m1 - m0), "se": float(np.sqrt(psi @ psi))}, f)

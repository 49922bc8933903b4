import json
import numpy as np
import pandas as pd

main = ["investment", "bank_debt", "deposit_windfall", "early_review"]
covs = ["collateral", "firm_age"]
df = pd.read_csv("data.csv").dropna(subset=main + covs)
W = np.column_stack([np.ones(len(df)), df[covs].to_numpy(float)])
M = df[main].to_numpy(float)
R = M - W @ np.linalg.lstsq(W, M, rcond=None)[0]
y, d, Z = R[:, 0], R[:, 1], R[:, 2:]

dhat = Z @ np.linalg.lstsq(Z, d, rcond=None)[0]
beta = (dhat @ y) / (dhat @ d)
u = y - beta * d
n, k = len(y), W.shape[1] + 1
se = np.sqrt(np.sum((dhat * u) ** 2) * n / (n - k)) / (dhat @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta), "se": float(se)}, f)

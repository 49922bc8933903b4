import json
import numpy as np
import pandas as pd

main = ["payout", "passive_share", "flow_exposure"]
covs = ["log_assets", "leverage"]
df = pd.read_csv("data.csv").dropna(subset=main + covs)
W = np.column_stack([np.ones(len(df)), df[covs].to_numpy(float)])
M = df[main].to_numpy(float)
y, d, z = (M - W @ np.linalg.lstsq(W, M, rcond=None)[0]).T

beta = (z @ y) / (z @ d)
u = y - beta * d
n, k = len(y), W.shape[1] + 1
se = np.sqrt(np.sum((z * u) ** 2) * n / (n - k)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta), "se": float(se)}, f)

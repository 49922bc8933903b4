import json
import numpy as np
import pandas as pd

covs, inst = ["soil", "altitude"], ["canal_fall", "own_sluice"]
d = pd.read_csv("data.csv").dropna(subset=["grain_yield", "irrigated"] + covs + inst)
d = d.assign(const=1.0)
y = d["grain_yield"].to_numpy(float)
X = d[["irrigated", "const"] + covs].to_numpy(float)
Z = d[inst + ["const"] + covs].to_numpy(float)

Xh = Z @ np.linalg.lstsq(Z, X, rcond=None)[0]
A = np.linalg.pinv(Xh)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(n / (n - k) * np.sum((A[0] * u) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

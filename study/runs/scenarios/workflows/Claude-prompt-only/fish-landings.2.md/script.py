import json
import numpy as np
import pandas as pd

covs = ["rain_ashore", "air_temperature"]
d = pd.read_csv("data.csv").dropna(subset=["log_sold", "log_price", "wave_height"] + covs)
d = d.assign(const=1.0)
y = d["log_sold"].to_numpy(float)
X = d[["log_price", "const"] + covs].to_numpy(float)
Z = d[["wave_height", "const"] + covs].to_numpy(float)

A = np.linalg.solve(Z.T @ X, Z.T)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(n / (n - k) * np.sum((A[0] * u) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)

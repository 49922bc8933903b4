import json
import numpy as np
import pandas as pd

cols = ["rain_ashore", "air_temperature"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["log_sold", "log_price", "wave_height"])
n = len(df)
W = np.column_stack([np.ones(n), df[cols].to_numpy(float)])
X = np.column_stack([df["log_price"], W])
Z = np.column_stack([df["wave_height"], W])
y = df["log_sold"].to_numpy(float)

P = np.linalg.solve(Z.T @ X, Z.T)
beta = P @ y
var = np.sum((P[0] * (y - X @ beta)) ** 2) * n / (n - X.shape[1])

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta[0]), "se": float(np.sqrt(var))}, f)

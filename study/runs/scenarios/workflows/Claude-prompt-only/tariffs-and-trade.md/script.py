import json
import numpy as np
import pandas as pd

xs = ["tariff", "log_distance", "shared_language"]
df = pd.read_csv("data.csv").dropna(subset=xs + ["log_trade", "exporter", "importer"])
X = np.column_stack([df[xs].to_numpy(float), np.ones(len(df))])
y = df["log_trade"].to_numpy(float)
n, k = X.shape
A = np.linalg.inv(X.T @ X)
b = A @ X.T @ y
psi = (X @ A[:, 0]) * (y - X @ b)

def variance(keys):
    s = np.bincount(df.groupby(keys).ngroup().to_numpy(), weights=psi)
    return len(s) / (len(s) - 1) * (n - 1) / (n - k) * (s @ s)

ve, vi = variance("exporter"), variance("importer")
v = ve + vi - variance(["exporter", "importer"])
if v <= 0:
    v = max(ve, vi)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(np.sqrt(v))}, f)

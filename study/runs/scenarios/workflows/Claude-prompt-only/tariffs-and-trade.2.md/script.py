import json
import numpy as np
import pandas as pd

xs = ["tariff", "log_distance", "shared_language"]
d = pd.read_csv("data.csv").dropna(subset=xs + ["log_trade", "exporter", "importer"])
d = d.assign(const=1.0)
y = d["log_trade"].to_numpy(float)
X = d[xs + ["const"]].to_numpy(float)
n, k = X.shape

A = np.linalg.pinv(X)
b = A @ y
d["score"] = A[0] * (y - X @ b)


def cluster_var(keys):
    s = d.groupby(keys)["score"].sum().to_numpy()
    G = len(s)
    return G / (G - 1) * (n - 1) / (n - k) * np.sum(s ** 2)


ve, vi = cluster_var("exporter"), cluster_var("importer")
var = ve + vi - cluster_var(["exporter", "importer"])
if var <= 0:  # the two-way formula can fail in small samples
    var = max(ve, vi)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(np.sqrt(var))}, f)

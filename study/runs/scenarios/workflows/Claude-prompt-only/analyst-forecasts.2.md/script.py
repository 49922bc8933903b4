import json
import numpy as np
import pandas as pd

cols = ["optimism", "meeting_hours", "fee_ties", "analyst", "company"]
d = pd.read_csv("data.csv").dropna(subset=cols).assign(const=1.0)
y = d["optimism"].to_numpy(float)
X = d[["meeting_hours", "fee_ties", "const"]].to_numpy(float)
n, k = X.shape

A = np.linalg.pinv(X)
b = A @ y
d["score"] = A[0] * (y - X @ b)


def cluster_var(keys):
    s = d.groupby(keys)["score"].sum().to_numpy()
    G = len(s)
    return G / (G - 1) * (n - 1) / (n - k) * np.sum(s ** 2)


va, vc = cluster_var("analyst"), cluster_var("company")
var = va + vc - cluster_var(["analyst", "company"])
if var <= 0:  # the two-way formula can fail in small samples
    var = max(va, vc)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(np.sqrt(var))}, f)

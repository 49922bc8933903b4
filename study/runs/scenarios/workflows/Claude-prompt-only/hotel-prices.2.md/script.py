import json
import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

covs = ["searches", "temperature"]
df = pd.read_csv("data.csv").dropna(subset=covs + ["occupancy", "room_price"])
a, b = ((df[covs] - df[covs].mean()) / df[covs].std()).to_numpy(float).T
X = np.column_stack([np.ones(len(df)), a, b, a ** 2, b ** 2, a * b])
M = df[["occupancy", "room_price"]].to_numpy(float)

R = np.zeros_like(M)
for train, test in KFold(5, shuffle=True, random_state=0).split(X):
    R[test] = M[test] - X[test] @ np.linalg.lstsq(X[train], M[train], rcond=None)[0]
y, d = R.T
beta = (d @ y) / (d @ d)
se = np.sqrt(np.sum((d * (y - beta * d)) ** 2)) / (d @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

df = pd.read_csv("data.csv").dropna(subset=["occupancy", "room_price", "searches", "temperature"])
Z = df[["searches", "temperature"]].to_numpy(float)
s, t = ((Z - Z.mean(0)) / Z.std(0)).T
X = np.column_stack([np.ones(len(df)), s, t, s ** 2, t ** 2, s * t])
Y = df[["room_price", "occupancy"]].to_numpy(float)

estimates, variances = [], []
for seed in range(21):  # repeat the split so that no single one decides the answer
    left = np.empty_like(Y)
    for train, test in KFold(5, shuffle=True, random_state=seed).split(X):
        left[test] = Y[test] - X[test] @ np.linalg.lstsq(X[train], Y[train], rcond=None)[0]
    v, u = left.T
    theta = (v @ u) / (v @ v)
    estimates.append(theta)
    variances.append(np.sum((v * (u - theta * v)) ** 2) / (v @ v) ** 2)

estimates = np.array(estimates)
est = np.median(estimates)
se = np.sqrt(np.median(np.array(variances) + (estimates - est) ** 2))
with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd

cols = ["exam_mark", "hours_booked", "hours_given"]
y, d, m = pd.read_csv("data.csv")[cols].dropna().to_numpy(float).T
n = len(y)


def first_slope(target, *regressors):
    X = np.column_stack([*regressors, np.ones(n)])
    A = np.linalg.solve(X.T @ X, X.T)
    coef = A @ target
    influence = A[0] * (target - X @ coef) * np.sqrt(n / (n - X.shape[1]))
    return coef[0], influence


a, ia = first_slope(m, d)
b, ib = first_slope(y, m, d)
psi = b * ia + a * ib

with open("result.json", "w") as f:
    json.dump({"estimate": float(a * b), "se": float(np.sqrt(psi @ psi))}, f)

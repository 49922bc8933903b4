import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["exam_mark", "hours_booked", "hours_given"])

def slope(outcome, cols):
    y = df[outcome].to_numpy(float)
    X = np.column_stack([df[cols].to_numpy(float), np.ones(len(df))])
    P = np.linalg.pinv(X)
    beta = P @ y
    n, k = X.shape
    return beta[0], P[0] * (y - X @ beta) * np.sqrt(n / (n - k))

a, ia = slope("hours_given", ["hours_booked"])
b, ib = slope("exam_mark", ["hours_given", "hours_booked"])
inf = b * ia + a * ib

with open("result.json", "w") as f:
    json.dump({"estimate": float(a * b), "se": float(np.sqrt(inf @ inf))}, f)

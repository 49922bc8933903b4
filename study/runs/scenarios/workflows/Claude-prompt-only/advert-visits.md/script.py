import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["advert_visits", "adverts", "screen_time", "spending"])
n = len(df)

def slope(outcome, cols):
    """Coefficient on the first column, and each row's influence on it."""
    X = np.column_stack([df[cols].to_numpy(float), np.ones(n)])
    y = df[outcome].to_numpy(float)
    P = np.linalg.pinv(X)
    beta = P @ y
    return beta[0], P[0] * (y - X @ beta) * np.sqrt(n / (n - X.shape[1]))

a, ia = slope("advert_visits", ["adverts", "screen_time"])
b, ib = slope("spending", ["advert_visits", "adverts", "screen_time"])
se = np.sqrt(np.sum((b * ia + a * ib) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(a * b), "se": float(se)}, f)

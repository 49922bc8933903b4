import json
import numpy as np
import pandas as pd

cols = ["trading_cost", "inventory", "currency_profit"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["bond", "quarter"])
g = pd.factorize(df["bond"])[0]

def within(a):
    a = a.astype(float)
    return (a - a.groupby(g).transform("mean")).to_numpy()

T = within(pd.get_dummies(df["quarter"], drop_first=True))
V = within(df[cols])
y, d, z = (V - T @ np.linalg.lstsq(T, V, rcond=None)[0]).T

b = (z @ y) / (z @ d)
s = np.bincount(g, weights=z * (y - b * d))
n, G, k = len(df), len(s), T.shape[1] + 2
se = np.sqrt(G / (G - 1) * (n - 1) / (n - k) * (s @ s)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b), "se": float(se)}, f)

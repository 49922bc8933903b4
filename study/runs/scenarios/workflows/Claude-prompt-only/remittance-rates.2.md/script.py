import json
import numpy as np
import pandas as pd

main = ["child_hours", "remittances", "currency_gain"]
df = pd.read_csv("data.csv").dropna(subset=main + ["household", "round"])
g = pd.factorize(df["household"])[0]

def within(a):
    return (a - a.groupby(g).transform("mean")).to_numpy(float)

T = within(pd.get_dummies(df["round"], drop_first=True).astype(float))
M = within(df[main])
y, d, z = (M - T @ np.linalg.lstsq(T, M, rcond=None)[0]).T

beta = (z @ y) / (z @ d)
s = np.bincount(g, weights=z * (y - beta * d))
n, k, G = len(y), T.shape[1] + 2, len(s)
se = np.sqrt(s @ s * G / (G - 1) * (n - 1) / (n - k)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta), "se": float(se)}, f)

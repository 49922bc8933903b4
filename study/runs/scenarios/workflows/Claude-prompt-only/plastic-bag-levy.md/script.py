import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["litter", "levy", "county", "year"])
g = pd.factorize(df["county"])[0]

def within(a):
    a = a.astype(float)
    return (a - a.groupby(g).transform("mean")).to_numpy()

T = within(pd.get_dummies(df["year"], drop_first=True))
V = within(df[["litter", "levy"]])
y, d = (V - T @ np.linalg.lstsq(T, V, rcond=None)[0]).T

b = (d @ y) / (d @ d)
s = np.bincount(g, weights=d * (y - b * d))
n, G, k = len(df), len(s), T.shape[1] + 2
se = np.sqrt(G / (G - 1) * (n - 1) / (n - k) * (s @ s)) / (d @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b), "se": float(se)}, f)

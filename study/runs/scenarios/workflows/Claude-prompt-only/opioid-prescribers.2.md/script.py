import json
import numpy as np
import pandas as pd

main = ["sick_days", "opioid", "usual_share"]
df = pd.read_csv("data.csv").dropna(subset=main + ["hospital", "doctor"])
y, d, z = (df[main] - df.groupby("hospital")[main].transform("mean")).to_numpy(float).T

beta = (z @ y) / (z @ d)
u = y - beta * d
s = np.bincount(pd.factorize(df["doctor"])[0], weights=z * u)
n, k, G = len(y), df["hospital"].nunique() + 1, len(s)
se = np.sqrt(s @ s * G / (G - 1) * (n - 1) / (n - k)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta), "se": float(se)}, f)

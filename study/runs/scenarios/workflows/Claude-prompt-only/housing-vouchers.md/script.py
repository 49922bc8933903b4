import json
import numpy as np
import pandas as pd

cols = ["earnings", "moved", "selected"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["office"])
v = df[cols].astype(float)
y, d, z = (v - v.groupby(df["office"]).transform("mean")).to_numpy().T

b = (z @ y) / (z @ d)
u = y - b * d
n, k = len(df), df["office"].nunique() + 1
se = np.sqrt(np.sum((z * u) ** 2) * n / (n - k)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b), "se": float(se)}, f)

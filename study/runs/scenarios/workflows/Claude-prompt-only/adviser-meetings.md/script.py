import json
import numpy as np
import pandas as pd

cols = ["saving_rate", "met_adviser", "invited"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["employer"])
v = df[cols].astype(float)
y, d, z = (v - v.groupby(df["employer"]).transform("mean")).to_numpy().T

b = (z @ y) / (z @ d)
u = y - b * d
n, k = len(df), df["employer"].nunique() + 1
se = np.sqrt(np.sum((z * u) ** 2) * n / (n - k)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b), "se": float(se)}, f)

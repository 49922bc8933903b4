import json
import numpy as np
import pandas as pd

main = ["earnings", "moved", "selected"]
df = pd.read_csv("data.csv").dropna(subset=main + ["office"])
y, d, z = (df[main] - df.groupby("office")[main].transform("mean")).to_numpy(float).T

beta = (z @ y) / (z @ d)
u = y - beta * d
n, k = len(y), df["office"].nunique() + 1
se = np.sqrt(np.sum((z * u) ** 2) * n / (n - k)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta), "se": float(se)}, f)

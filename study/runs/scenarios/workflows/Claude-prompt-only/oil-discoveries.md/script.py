import json
import numpy as np
import pandas as pd

y, xs = "explorer_return", ["market_return", "oil_index"]
df = pd.read_csv("data.csv").dropna(subset=["explorer", "day", y] + xs)

def design(d):
    return np.column_stack([np.ones(len(d)), d[xs].to_numpy(float)])

cars = []
for _, g in df.groupby("explorer"):
    pre = g[g["day"].between(-70, -11)]
    event = g[g["day"].between(0, 2)]
    if len(pre) < 3 or event.empty:
        continue
    b = np.linalg.lstsq(design(pre), pre[y].to_numpy(float), rcond=None)[0]
    cars.append((event[y].to_numpy(float) - design(event) @ b).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()),
               "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

import json
import numpy as np
import pandas as pd

y, x = "firm_return", "exchange_return"
df = pd.read_csv("data.csv").dropna(subset=["firm", "day", y, x])

cars = []
for _, g in df.groupby("firm"):
    pre = g[g["day"].between(-90, -6)]
    event = g[g["day"].between(0, 1)]
    if len(pre) < 2 or event.empty:
        continue
    beta, alpha = np.polyfit(pre[x], pre[y], 1)
    cars.append((event[y] - alpha - beta * event[x]).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()),
               "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

import json
import numpy as np
import pandas as pd

y, x = "daily_return", "market_return"
df = pd.read_csv("data.csv").dropna(subset=["retailer", "trading_day", y, x])

cars = []
for _, g in df.groupby("retailer"):
    pre = g[g["trading_day"].between(-70, -11)]
    event = g[g["trading_day"].between(0, 2)]
    if len(pre) < 2 or event.empty:
        continue
    beta, alpha = np.polyfit(pre[x], pre[y], 1)
    cars.append((event[y] - alpha - beta * event[x]).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()),
               "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

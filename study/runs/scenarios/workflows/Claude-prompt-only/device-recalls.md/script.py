import json
import numpy as np
import pandas as pd

factors = ["market_change", "health_index"]
df = pd.read_csv("data.csv").dropna(subset=factors + ["device_maker", "trading_day", "maker_return"])

def design(g):
    return np.column_stack([np.ones(len(g)), g[factors].to_numpy(float)])

cars = []
for _, g in df.groupby("device_maker"):
    fit = g[g["trading_day"].between(-70, -11)]
    event = g[g["trading_day"].between(0, 1)]
    if len(fit) < 4 or event.empty:
        continue
    b = np.linalg.lstsq(design(fit), fit["maker_return"].to_numpy(), rcond=None)[0]
    cars.append((event["maker_return"].to_numpy() - design(event) @ b).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()), "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["maker", "day", "index_change", "stock_change"])
cars = []
for _, g in df.groupby("maker"):
    fit = g[g["day"].between(-80, -21)]
    event = g[g["day"].between(-1, 1)]
    if len(fit) < 3 or event.empty:
        continue
    slope, const = np.polyfit(fit["index_change"], fit["stock_change"], 1)
    cars.append((event["stock_change"] - const - slope * event["index_change"]).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()), "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

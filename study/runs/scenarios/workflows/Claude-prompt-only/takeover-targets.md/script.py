import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["target", "day", "target_return", "index_return"])

cars = []
for _, g in df.groupby("target"):
    fit = g[g["day"].between(-80, -16)]
    event = g[g["day"].between(-3, 1)]
    if len(fit) < 3 or event.empty:
        continue
    slope, const = np.polyfit(fit["index_return"], fit["target_return"], 1)
    cars.append((event["target_return"] - const - slope * event["index_return"]).sum())
cars = np.array(cars)

with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()),
               "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

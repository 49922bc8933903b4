import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["company", "day", "index_return", "share_return"])
cars = []
for _, g in df.groupby("company"):
    fit = g[g["day"].between(-70, -11)]
    event = g[g["day"].between(0, 1)]
    if len(fit) < 3 or event.empty:
        continue
    slope, const = np.polyfit(fit["index_return"], fit["share_return"], 1)
    cars.append((event["share_return"] - const - slope * event["index_return"]).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()), "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["provider", "day", "index_return", "provider_return"])
cars = []
for _, g in df.groupby("provider"):
    fit = g[g["day"].between(-70, -11)]
    ev = g[g["day"].between(-2, 1)]
    if len(fit) < 3 or ev.empty:
        continue
    b, a = np.polyfit(fit["index_return"], fit["provider_return"], 1)
    cars.append((ev["provider_return"] - a - b * ev["index_return"]).sum())
cars = np.array(cars)

with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()),
               "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

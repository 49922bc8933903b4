import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["firm", "day", "exchange_return", "firm_return"])
cars = []
for _, g in df.groupby("firm"):
    fit = g[g["day"].between(-90, -6)]
    ev = g[g["day"].between(0, 1)]
    if len(fit) < 3 or ev.empty:
        continue
    b, a = np.polyfit(fit["exchange_return"], fit["firm_return"], 1)
    cars.append((ev["firm_return"] - a - b * ev["exchange_return"]).sum())
cars = np.array(cars)

with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()),
               "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

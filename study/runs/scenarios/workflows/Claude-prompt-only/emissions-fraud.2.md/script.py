import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["defendant", "session", "benchmark_change", "price_change"])
cars = []
for _, g in df.groupby("defendant"):
    fit = g[g["session"].between(-75, -15)]
    ev = g[g["session"].between(-4, 0)]
    if len(fit) < 3 or ev.empty:
        continue
    b, a = np.polyfit(fit["benchmark_change"], fit["price_change"], 1)
    cars.append((ev["price_change"] - a - b * ev["benchmark_change"]).sum())
cars = np.array(cars)

with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()),
               "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

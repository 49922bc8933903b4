import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["defendant", "session", "benchmark_change", "price_change"])

def design(g):
    return np.column_stack([np.ones(len(g)), g["benchmark_change"]])

cars = []
for _, g in df.groupby("defendant"):
    fit = g[g["session"].between(-75, -15)]
    event = g[g["session"].between(-4, 0)]
    if len(fit) < 3 or event.empty:
        continue
    b = np.linalg.lstsq(design(fit), fit["price_change"].to_numpy(), rcond=None)[0]
    cars.append((event["price_change"].to_numpy() - design(event) @ b).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()), "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["manufacturer", "session", "broad_return", "own_return"])

def design(g):
    return np.column_stack([np.ones(len(g)), g["broad_return"]])

cars = []
for _, g in df.groupby("manufacturer"):
    fit = g[g["session"].between(-70, -11)]
    event = g[g["session"].between(0, 3)]
    if len(fit) < 3 or event.empty:
        continue
    b = np.linalg.lstsq(design(fit), fit["own_return"].to_numpy(), rcond=None)[0]
    cars.append((event["own_return"].to_numpy() - design(event) @ b).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()), "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["manufacturer", "session", "broad_return", "own_return"])
cars = []
for _, firm in df.groupby("manufacturer"):
    before = firm[firm["session"].between(-70, -11)]
    event = firm[firm["session"].between(0, 3)]
    if len(before) < 3 or event.empty:
        continue
    beta, alpha = np.polyfit(before["broad_return"], before["own_return"], 1)
    cars.append((event["own_return"] - alpha - beta * event["broad_return"]).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()), "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

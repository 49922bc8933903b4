import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["target", "day", "index_return", "target_return"])
cars = []
for _, firm in df.groupby("target"):
    before = firm[firm["day"].between(-80, -16)]
    event = firm[firm["day"].between(-3, 1)]
    if len(before) < 3 or event.empty:
        continue
    beta, alpha = np.polyfit(before["index_return"], before["target_return"], 1)
    cars.append((event["target_return"] - alpha - beta * event["index_return"]).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()), "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

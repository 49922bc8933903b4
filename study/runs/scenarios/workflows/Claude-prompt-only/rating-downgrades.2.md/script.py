import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["issuer", "trading_day", "equity_return", "market_move"])
cars = []
for _, g in df.groupby("issuer"):
    fit = g[g["trading_day"].between(-70, -11)]
    event = g[g["trading_day"].between(-2, 2)]
    if len(fit) < 3 or event.empty:
        continue
    slope, const = np.polyfit(fit["market_move"], fit["equity_return"], 1)
    cars.append((event["equity_return"] - const - slope * event["market_move"]).sum())

cars = np.array(cars)
with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()), "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)

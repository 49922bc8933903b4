import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")

estimation_days = range(-70, -10)
event_days = range(-2, 2)

cars = []
for _, firm in df.groupby("issuer"):
    before = firm[firm.trading_day.isin(estimation_days)]
    beta, alpha = np.polyfit(before.market_move, before.equity_return, 1)

    around = firm[firm.trading_day.isin(event_days)]
    cars.append((around.equity_return - alpha - beta * around.market_move).sum())

cars = np.array(cars)
print("Issuers:", cars.size)
print("Mean cumulative abnormal return:", round(cars.mean(), 4))
print("Standard error:", round(cars.std(ddof=1) / np.sqrt(cars.size), 4))
print("Share negative:", round((cars < 0).mean(), 2))

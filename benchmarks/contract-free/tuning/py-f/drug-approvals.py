import numpy as np
import pandas as pd

ESTIMATION = range(-80, -20)
EVENT = range(-1, 1)

df = pd.read_csv("data.csv")


def firm_car(g):
    est = g[g["day"].isin(ESTIMATION)]
    beta, alpha = np.polyfit(est["index_change"], est["stock_change"], 1)
    ev = g[g["day"].isin(EVENT)]
    return (ev["stock_change"] - alpha - beta * ev["index_change"]).sum()


car = pd.Series({maker: firm_car(g) for maker, g in df.groupby("maker")})

print("Number of approvals:", len(car))
print("Average cumulative abnormal return:", round(car.mean(), 3), "percentage points")
print("t-statistic:", round(car.mean() / car.sem(), 2))
print("Standard error:", round(car.sem(), 3))

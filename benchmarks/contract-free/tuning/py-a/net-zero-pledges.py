import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")


def car(firm):
    est = firm.query("-70 <= session <= -11")
    win = firm.query("0 <= session <= 3")
    beta, alpha = np.polyfit(est["broad_return"], est["own_return"], 1)
    return (win["own_return"] - alpha - beta * win["broad_return"]).sum()


cars = np.array([car(firm) for _, firm in df.groupby("manufacturer")])

# mean cumulative abnormal return and its standard error, in percentage points
print(cars.mean(), cars.std(ddof=1) / np.sqrt(len(cars)))

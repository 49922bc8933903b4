import numpy as np
import pandas as pd

ESTIMATION = range(-80, -21)
EVENT = range(-1, 1)

data = pd.read_csv("data.csv")


def cumulative_abnormal_return(firm):
    est = firm[firm.day.isin(ESTIMATION)]
    beta, alpha = np.polyfit(est.index_change, est.stock_change, 1)
    ev = firm[firm.day.isin(EVENT)]
    return (ev.stock_change - (alpha + beta * ev.index_change)).sum()


car = data.groupby("maker")[["day", "index_change", "stock_change"]].apply(cumulative_abnormal_return)

print("Number of drug makers:", len(car))
print("Average cumulative abnormal return:", round(car.mean(), 3), "percentage points")
print("Standard error:", round(car.sem(), 3))
print("t-statistic:", round(car.mean() / car.sem(), 2))

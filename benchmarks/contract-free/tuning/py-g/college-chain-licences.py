import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")


def car(g):
    # market model on days -70..-11, abnormal returns summed over days -2..1
    est = g[(g.day >= -70) & (g.day <= -11)]
    beta, alpha = np.polyfit(est.index_return, est.provider_return, 1)
    ev = g[(g.day >= -2) & (g.day <= 1)]
    return (ev.provider_return - (alpha + beta * ev.index_return)).sum()


cars = df.groupby("provider")[["day", "index_return", "provider_return"]].apply(car)
print(cars.agg(["mean", "sem", "count"]))

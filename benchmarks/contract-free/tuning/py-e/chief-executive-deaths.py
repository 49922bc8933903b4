import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")


def car(g):
    # market model on days -90..-6, abnormal returns summed over days 0..1
    est = g[(g.day >= -90) & (g.day <= -6)]
    beta, alpha = np.polyfit(est.exchange_return, est.firm_return, 1)
    ev = g[(g.day >= 0) & (g.day <= 1)]
    return (ev.firm_return - alpha - beta * ev.exchange_return).sum()


cars = df.groupby("firm")[["day", "exchange_return", "firm_return"]].apply(car)

# mean CAR and its cross-sectional standard error
print(cars.mean(), cars.sem())

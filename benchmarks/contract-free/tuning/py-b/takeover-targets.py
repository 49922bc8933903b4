import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
import matplotlib.pyplot as plt

EST_WINDOW = (-80, -16)
EVENT_WINDOW = (-3, 1)

df = pd.read_csv("data.csv").sort_values(["target", "day"])

pieces = []
for firm, g in df.groupby("target"):
    est = g[g["day"].between(*EST_WINDOW)]
    market_model = sm.OLS(est["target_return"], sm.add_constant(est["index_return"])).fit()
    alpha, beta = market_model.params
    pieces.append(g.assign(ar=g["target_return"] - alpha - beta * g["index_return"]))
ar = pd.concat(pieces)

cars = ar[ar["day"].between(*EVENT_WINDOW)].groupby("target")["ar"].sum()
n = len(cars)
caar = cars.mean()
se = cars.std(ddof=1) / np.sqrt(n)
crit = stats.t.ppf(0.975, n - 1)

print("Average abnormal return by day")
print(ar[ar["day"].between(-5, 3)].groupby("day")["ar"].mean().round(3).to_string())
print()
print(f"Number of targets:   {n}")
print(f"Mean CAR [-3, +1]:   {caar:.4f} percentage points")
print(f"Cross-sectional SE:  {se:.4f}")
print(f"t-statistic:         {caar / se:.2f}")
print(f"95% CI:              [{caar - crit * se:.4f}, {caar + crit * se:.4f}]")

run_up = ar[ar["day"].between(-3, -1)].groupby("target")["ar"].sum().mean()
print(f"\nOf which run-up before the announcement: {run_up:.4f}")

cars.rename("car").to_csv("firm_cars.csv")
ar[ar["day"] >= -15].groupby("day")["ar"].mean().cumsum().plot(marker="o")
plt.axvline(0, color="grey", linestyle="--")
plt.ylabel("Cumulative average abnormal return (%)")
plt.savefig("caar.png", dpi=120)

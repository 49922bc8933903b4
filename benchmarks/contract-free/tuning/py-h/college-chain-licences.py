import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

ESTIMATION = (-70, -11)
EVENT = (-2, 1)

data = pd.read_csv("data.csv")

pieces = []
for provider, g in data.groupby("provider"):
    est = g[g["day"].between(*ESTIMATION)]
    model = sm.OLS(est["provider_return"], sm.add_constant(est["index_return"])).fit()
    expected = model.params["const"] + model.params["index_return"] * g["index_return"]
    pieces.append(g.assign(ar=g["provider_return"] - expected))
ar = pd.concat(pieces)

car = ar[ar["day"].between(*EVENT)].groupby("provider")["ar"].sum()
mean_car = car.mean()
se = car.std(ddof=1) / np.sqrt(len(car))
t, p = stats.ttest_1samp(car, 0)

daily = ar[ar["day"] >= -5].groupby("day")["ar"].mean()
print("Average abnormal return by day")
print(daily.round(3).to_string())

print(f"\nFirms: {len(car)}")
print(f"Mean CAR[{EVENT[0]}, +{EVENT[1]}]: {mean_car:.3f} percentage points")
print(f"Cross-sectional SE: {se:.3f}")
print(f"t = {t:.2f}, p = {p:.3g}")

car.rename("car").to_csv("car_by_provider.csv")
try:
    daily.cumsum().plot(marker="o")
    plt.axvline(0, color="grey", ls="--")
    plt.ylabel("Cumulative average abnormal return (%)")
    plt.savefig("caar.png", dpi=120)
except Exception as e:
    print("Could not draw the plot:", e)

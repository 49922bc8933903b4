import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

EST_WINDOW = (-75, -15)
EVENT_WINDOW = (-4, 0)

df = pd.read_csv("data.csv")

records = []
for firm, g in df.groupby("defendant"):
    est = g[g["session"].between(*EST_WINDOW)]
    evt = g[g["session"].between(*EVENT_WINDOW)]
    try:
        fit = sm.OLS(est["price_change"], sm.add_constant(est["benchmark_change"])).fit()
    except Exception as exc:
        print(f"Skipping firm {firm}: {exc}")
        continue
    alpha, beta = fit.params["const"], fit.params["benchmark_change"]
    abnormal = evt["price_change"] - alpha - beta * evt["benchmark_change"]
    records.append({"defendant": firm, "alpha": alpha, "beta": beta, "car": abnormal.sum()})

cars = pd.DataFrame(records)
n = len(cars)
mean_car = cars["car"].mean()
se = cars["car"].std(ddof=1) / np.sqrt(n)
t = mean_car / se

print(cars[["alpha", "beta", "car"]].describe().round(3))
print()
print(f"Firms: {n}")
print(f"Mean CAR[-4, 0]: {mean_car:.3f} percentage points")
print(f"Cross-sectional SE: {se:.3f}")
print(f"t = {t:.2f}, p = {2 * stats.t.sf(abs(t), n - 1):.4f}")

cars.to_csv("firm_cars.csv", index=False)

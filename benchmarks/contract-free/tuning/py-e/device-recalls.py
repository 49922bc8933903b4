"""Event study of safety recalls with a two-factor (market + health sector) model."""
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

EST_START, EST_END = -70, -11
EVENT_START, EVENT_END = 0, 1
FACTORS = ["market_change", "health_index"]

df = pd.read_csv("data.csv")

records = []
for maker, g in df.groupby("device_maker"):
    try:
        est = g[g["trading_day"].between(EST_START, EST_END)]
        ev = g[g["trading_day"].isin(range(EVENT_START, EVENT_END))]
        fit = sm.OLS(est["maker_return"], sm.add_constant(est[FACTORS])).fit()
        expected = fit.params["const"] + ev[FACTORS] @ fit.params[FACTORS]
        records.append(
            {"device_maker": maker, "n_est": len(est), "car": (ev["maker_return"] - expected).sum()}
        )
    except Exception as err:
        print(f"Skipping maker {maker}: {err}")

cars = pd.DataFrame(records)
cars.to_csv("firm_cars.csv", index=False)

n = len(cars)
mean_car = cars["car"].mean()
se = cars["car"].std(ddof=1) / np.sqrt(n)
t = mean_car / se

print(f"Firms: {n} (estimation days per firm: {cars['n_est'].min()}-{cars['n_est'].max()})")
print(f"Mean CAR[{EVENT_START},{EVENT_END}]: {mean_car:.3f} percentage points")
print(f"Cross-sectional SE: {se:.3f}")
print(f"t = {t:.2f}, p = {2 * stats.t.sf(abs(t), n - 1):.4f}")
print(f"Share of firms with a negative CAR: {(cars['car'] < 0).mean():.1%}")

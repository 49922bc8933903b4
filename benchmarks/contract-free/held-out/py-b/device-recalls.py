import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

EST_WINDOW = (-70, -11)
EVENT_WINDOW = (0, 1)
FACTORS = ["market_change", "health_index"]

df = pd.read_csv("data.csv")
print(f"Loaded {len(df)} rows for {df['device_maker'].nunique()} firms")

records = []
for firm, g in df.groupby("device_maker"):
    # Select on trading_day, not on row position: some days are missing
    est = g[g["trading_day"].between(*EST_WINDOW)]
    evt = g[g["trading_day"].between(*EVENT_WINDOW)]
    try:
        fit = sm.OLS(est["maker_return"], sm.add_constant(est[FACTORS])).fit()
        expected = fit.predict(sm.add_constant(evt[FACTORS], has_constant="add"))
    except Exception as e:
        print(f"Skipping firm {firm}: {e}")
        continue
    records.append({
        "device_maker": firm,
        "n_est": len(est),
        "beta_market": fit.params["market_change"],
        "beta_health": fit.params["health_index"],
        "car": (evt["maker_return"] - expected).sum(),
    })

cars = pd.DataFrame(records)
cars.to_csv("firm_cars.csv", index=False)
print(cars.drop(columns="device_maker").describe().round(3))

n = len(cars)
caar = cars["car"].mean()
se = cars["car"].std(ddof=1) / np.sqrt(n)
crit = stats.t.ppf(0.975, n - 1)

print("\n=== Effect of a safety recall, days 0 to 1 ===")
print(f"Firms:          {n}")
print(f"Mean CAR:       {caar:.4f} percentage points")
print(f"Standard error: {se:.4f}")
print(f"t-statistic:    {caar / se:.2f}")
print(f"95% CI:         [{caar - crit * se:.4f}, {caar + crit * se:.4f}]")

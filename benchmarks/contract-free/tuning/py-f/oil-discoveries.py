import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

df = pd.read_csv("data.csv")
factors = ["market_return", "oil_index"]

records = []
for firm, g in df.groupby("explorer"):
    est = g[g["day"].between(-70, -11)]
    event = g[g["day"].between(0, 2)]
    try:
        model = sm.OLS(est["explorer_return"], sm.add_constant(est[factors])).fit()
        expected = model.predict(sm.add_constant(event[factors], has_constant="add"))
    except Exception as exc:
        print(f"Skipping explorer {firm}: {exc}")
        continue
    records.append({"explorer": firm, "n_est": len(est),
                    "car": (event["explorer_return"] - expected).sum()})

cars = pd.DataFrame(records)
cars.to_csv("firm_cars.csv", index=False)

n = len(cars)
mean_car = cars["car"].mean()
se = cars["car"].std(ddof=1) / np.sqrt(n)
t, p = stats.ttest_1samp(cars["car"], 0)

print(f"Firms: {n} (estimation days per firm: {cars.n_est.min()} to {cars.n_est.max()})")
print(f"Mean CAR[0,+2]:     {mean_car:.4f}%")
print(f"Cross-sectional SE: {se:.4f}")
print(f"t = {t:.2f}, p = {p:.3g}")
print(f"Median CAR: {cars['car'].median():.4f}%, share positive: {(cars['car'] > 0).mean():.0%}")

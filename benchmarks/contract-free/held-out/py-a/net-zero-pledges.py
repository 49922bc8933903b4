import pandas as pd
import statsmodels.api as sm
from scipy import stats

returns = pd.read_csv("data.csv")

records = []
for firm, g in returns.groupby("manufacturer"):
    g = g.set_index("session").sort_index()
    estimation = g[g.index.isin(range(-70, -10))]
    event = g[g.index.isin(range(0, 3))]

    market_model = sm.OLS(estimation["own_return"], sm.add_constant(estimation["broad_return"])).fit()
    alpha, beta = market_model.params
    abnormal = event["own_return"] - alpha - beta * event["broad_return"]
    records.append((firm, alpha, beta, abnormal.sum()))

cars = pd.DataFrame(records, columns=["manufacturer", "alpha", "beta", "car"])
cars.to_csv("firm_cars.csv", index=False)

mean_car = cars["car"].mean()
se = cars["car"].sem()
t, p = stats.ttest_1samp(cars["car"], 0)

print(f"Firms: {len(cars)}, average beta: {cars['beta'].mean():.2f}")
print(f"Mean cumulative abnormal return: {mean_car:.3f}%")
print(f"Cross-sectional SE: {se:.3f}")
print(f"t = {t:.2f}, p = {p:.4f}")

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

df = pd.read_csv("data.csv")
factors = ["market_return", "oil_index"]

cars = {}
paths = []
for firm, g in df.groupby("explorer"):
    # Select on `day`, not on position: some trading days are missing
    est = g[g["day"].between(-70, -11)]
    post = g[g["day"] >= -10].copy()
    try:
        fit = sm.OLS(est["explorer_return"], sm.add_constant(est[factors])).fit()
        post["ar"] = post["explorer_return"] - fit.predict(sm.add_constant(post[factors]))
    except Exception as e:
        print(f"Skipping explorer {firm}: {e}")
        continue
    cars[firm] = post.loc[post["day"].between(0, 2), "ar"].sum()
    paths.append(post[["day", "ar"]])

cars = pd.Series(cars, name="car")
n = len(cars)
caar = cars.mean()
se = cars.std(ddof=1) / np.sqrt(n)
t_stat, p_value = stats.ttest_1samp(cars, 0)

print("Event study: oil discoveries")
print("-" * 40)
print(f"Firms:                 {n}")
print(f"Mean CAR [0, +2]:      {caar:.4f} pp")
print(f"Cross-sectional SE:    {se:.4f}")
print(f"t = {t_stat:.2f}, p = {p_value:.3g}")
print(f"Median CAR:            {cars.median():.4f}")
print(f"Share positive:        {(cars > 0).mean():.1%}")

pd.concat(paths).groupby("day")["ar"].mean().cumsum().plot(marker="o")
plt.axvline(0, color="grey", linestyle="--")
plt.ylabel("Cumulative average abnormal return (pp)")
plt.savefig("caar.png", dpi=120)

import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

returns = pd.read_csv("data.csv")

records = []
for developer, firm in returns.groupby("developer"):
    # Select by session number, since some days have no row
    estimation = firm[firm["session"].between(-70, -11)]
    event = firm[firm["session"].between(-1, 2)]
    try:
        model = smf.ols("developer_return ~ broad_index + clean_energy", data=estimation).fit()
    except Exception as e:
        print(f"Skipping developer {developer}: {e}")
        continue
    abnormal = event["developer_return"] - model.predict(event)
    records.append({"developer": developer, "days": int(model.nobs), "car": abnormal.sum()})

cars = pd.DataFrame(records)
cars.to_csv("developer_cars.csv", index=False)

t, p = stats.ttest_1samp(cars["car"], 0)
print(f"Developers: {len(cars)}")
print(f"Mean CAR[-1, +2]: {cars['car'].mean():.3f} percentage points")
print(f"Cross-sectional SE: {cars['car'].sem():.3f}")
print(f"t = {t:.2f}, p = {p:.4f}")
print(f"Median CAR: {cars['car'].median():.3f}; positive for {(cars['car'] > 0).mean():.0%} of firms")

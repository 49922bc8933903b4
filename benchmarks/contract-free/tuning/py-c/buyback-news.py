import numpy as np
import pandas as pd
from scipy import stats

df = pd.read_csv("data.csv")

records = []
for company, g in df.groupby("company"):
    try:
        est = g[g["day"].between(-70, -11)]
        evt = g[g["day"].between(0, 1)]
        fit = stats.linregress(est["index_return"], est["share_return"])
        abnormal = evt["share_return"] - (fit.intercept + fit.slope * evt["index_return"])
        records.append({"company": company, "alpha": fit.intercept, "beta": fit.slope, "car": abnormal.sum()})
    except Exception as err:
        print(f"Skipping company {company}: {err}")

cars = pd.DataFrame(records)
cars.to_csv("car_by_company.csv", index=False)

n = len(cars)
caar = cars["car"].mean()
se = cars["car"].std(ddof=1) / np.sqrt(n)

print(f"Companies: {n}")
print(f"Average beta: {cars['beta'].mean():.2f}")
print(f"Mean CAR[0,+1]: {caar:.4f} percentage points")
print(f"Cross-sectional SE: {se:.4f}")
print(f"t = {caar / se:.2f}, share positive = {(cars['car'] > 0).mean():.0%}")

import matplotlib.pyplot as plt
import pandas as pd
from scipy import stats
from sklearn.linear_model import LinearRegression

EST_START, EST_END = -70, -11
EVENT_START, EVENT_END = 0, 2

df = pd.read_csv("data.csv")

# Market model for each retailer
for retailer, rows in df.groupby("retailer"):
    train = rows[(rows["trading_day"] >= EST_START) & (rows["trading_day"] <= EST_END)]
    reg = LinearRegression().fit(train[["market_return"]], train["daily_return"])
    df.loc[rows.index, "expected"] = reg.predict(rows[["market_return"]])

df["abnormal"] = df["daily_return"] - df["expected"]

event = df[df["trading_day"].isin(range(EVENT_START, EVENT_END))]
car = event.groupby("retailer")["abnormal"].sum()
test = stats.ttest_1samp(car, 0.0)

print("Event study of data breach disclosures")
print("--------------------------------------")
print("Number of retailers:", car.size)
print("Average cumulative abnormal return: {:.2f}%".format(car.mean()))
print("Standard error: {:.2f}%".format(stats.sem(car)))
print("t-statistic: {:.2f} (p = {:.4f})".format(test.statistic, test.pvalue))

path = df[df["trading_day"] >= -10].groupby("trading_day")["abnormal"].mean().cumsum()
path.plot(marker="o")
plt.axvline(0, color="grey", linestyle=":")
plt.ylabel("Cumulative average abnormal return (%)")
plt.savefig("caar.png")
plt.show()

import matplotlib.pyplot as plt
import pandas as pd
from scipy import stats

returns = pd.read_csv("data.csv")

estimation_days = range(-70, -11)
event_days = range(-2, 2)

pieces = []
for issuer, firm in returns.groupby("issuer"):
    train = firm[firm["trading_day"].isin(estimation_days)]
    line = stats.linregress(train["market_move"], train["equity_return"])
    expected = line.intercept + line.slope * firm["market_move"]
    pieces.append(firm.assign(abnormal=firm["equity_return"] - expected))
returns = pd.concat(pieces)

window = returns[returns["trading_day"].isin(event_days)]
car = window.groupby("issuer")["abnormal"].sum()
test = stats.ttest_1samp(car, 0)

print("Number of issuers:", car.size)
print("Average cumulative abnormal return: {:.2f}%".format(car.mean()))
print("t-statistic: {:.2f} (p = {:.3g})".format(test.statistic, test.pvalue))
print("Share of issuers with a negative CAR: {:.0%}".format((car < 0).mean()))

try:
    path = returns[returns["trading_day"] >= -10].groupby("trading_day")["abnormal"].mean().cumsum()
    ax = path.plot(marker="o", title="Cumulative abnormal return around downgrades")
    ax.axvline(0, color="grey", linestyle=":")
    ax.set_ylabel("percent")
    plt.savefig("car_path.png")
except Exception as e:
    print("Could not draw the plot:", e)

import matplotlib.pyplot as plt
import pandas as pd
import statsmodels.api as sm

ESTIMATION = range(-75, -14)
EVENT = range(-4, 0)

df = pd.read_csv("data.csv").sort_values(["defendant", "session"])

# Market model, one firm at a time
pieces = []
for _, firm in df.groupby("defendant"):
    train = firm[firm["session"].isin(ESTIMATION)]
    mm = sm.OLS(train["price_change"], sm.add_constant(train["benchmark_change"])).fit()
    expected = mm.predict(sm.add_constant(firm["benchmark_change"]))
    pieces.append(firm.assign(ar=firm["price_change"] - expected))
df = pd.concat(pieces)

car = df[df["session"].isin(EVENT)].groupby("defendant")["ar"].sum()

print("Average abnormal return by session:")
aar = df[df["session"] >= -7].groupby("session")["ar"].mean()
print(aar.round(3).to_string())

print(f"\nMean cumulative abnormal return: {car.mean():.3f}% (s.e. {car.sem():.3f}, {car.size} firms)")

aar.cumsum().plot(marker="o", title="Cumulative abnormal return around the charge")
plt.axvline(0, color="grey", linestyle=":")
plt.savefig("caar.png")

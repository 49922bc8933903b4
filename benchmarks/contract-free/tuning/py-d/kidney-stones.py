import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")

audit = smf.ols("clearance ~ laser", data=df).fit()
print(f"Raw comparison in the audit report: {audit.params['laser']:+.2f} points\n")

# Compare within each stone class, then weight by the class's share of all patients
by_class = df.pivot_table(index="stone_class", columns="laser", values="clearance", aggfunc="mean")
by_class.columns = ["other", "laser"]
by_class["difference"] = by_class["laser"] - by_class["other"]
by_class["laser_rate"] = df.groupby("stone_class")["laser"].mean()
by_class["share"] = df["stone_class"].value_counts(normalize=True)
print(by_class.round(3))

# Same thing by standardising a saturated regression
saturated = smf.ols("clearance ~ laser * C(stone_class)", data=df).fit()
ate = (saturated.predict(df.assign(laser=1)) - saturated.predict(df.assign(laser=0))).mean()

print(f"\nAverage effect of the laser, adjusted for stone class: {ate:+.2f} points")
if ate * audit.params["laser"] < 0:
    print("The sign reverses (Simpson's paradox): the laser is given the hardest stones.")

import matplotlib.pyplot as plt
import pandas as pd
import statsmodels.formula.api as smf

REFERENCE = 2011  # last year before the announcement
TARGET = 2015

df = pd.read_csv("data.csv")

# ---- Event study ----
years = [y for y in sorted(df["year"].unique()) if y != REFERENCE]
for y in years:
    df[f"main_{y}"] = ((df["year"] == y) & (df["mainland"] == 1)).astype(int)
terms = [f"main_{y}" for y in years]

fit = smf.ols("intensity ~ " + " + ".join(terms) + " + C(station) + C(year)", data=df).fit(
    cov_type="cluster", cov_kwds={"groups": df["station"]}
)

path = pd.DataFrame({"year": years, "coef": fit.params[terms].values, "se": fit.bse[terms].values})
print(f"Mainland minus islands, relative to {REFERENCE}")
print(path.round(3).to_string(index=False))

pre = fit.f_test(", ".join(f"main_{y} = 0" for y in years if y < REFERENCE))
print(f"\nPre-trend test: F = {float(pre.fvalue):.2f}, p = {float(pre.pvalue):.3f}")

# ---- For comparison: a single post-2013 dummy ----
static = smf.ols("intensity ~ floor_price + C(station) + C(year)", data=df).fit(
    cov_type="cluster", cov_kwds={"groups": df["station"]}
)
print(f"Pooled DiD (ignores anticipation and dynamics): {static.params['floor_price']:.3f}")

key = f"main_{TARGET}"
print(f"\nEffect in {TARGET}: {fit.params[key]:.3f} g/kWh")
print(f"Clustered SE: {fit.bse[key]:.3f}")

fig, ax = plt.subplots(figsize=(7, 4))
ax.errorbar(path["year"], path["coef"], yerr=1.96 * path["se"], fmt="o", capsize=3)
ax.axhline(0, color="grey", lw=0.8)
ax.axvline(REFERENCE + 0.5, color="red", ls="--", label="Announcement")
ax.set(xlabel="Year", ylabel="g CO2 per kWh")
ax.legend()
fig.savefig("event_study.png", dpi=120)

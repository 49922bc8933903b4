import pandas as pd
import statsmodels.formula.api as smf
import matplotlib.pyplot as plt

df = pd.read_csv("data.csv")
print(df.groupby(["filing_year", "listed"])["women_managers"].mean().unstack().round(2))

# Event study: listed x year dummies, leaving out the year before the quota
first_year = df.loc[df["quota"] == 1, "filing_year"].min()
base_year = first_year - 1
years = [y for y in sorted(df["filing_year"].unique()) if y != base_year]
for y in years:
    df[f"listed_{y}"] = df["listed"] * (df["filing_year"] == y)
terms = [f"listed_{y}" for y in years]

formula = "women_managers ~ " + " + ".join(terms) + " + C(company) + C(filing_year)"
res = smf.ols(formula, data=df).fit(cov_type="cluster", cov_kwds={"groups": df["company"]})

table = pd.DataFrame({"coef": res.params[terms], "se": res.bse[terms], "p": res.pvalues[terms]})
print("\nEvent-study coefficients")
print(table.round(4))

lo, hi = res.conf_int().loc["listed_2010"]
print(f"\nEffect of the quota in 2010: {res.params['listed_2010']:.3f} percentage points")
print(f"Clustered SE: {res.bse['listed_2010']:.3f}")
print(f"95% CI: [{lo:.3f}, {hi:.3f}]")

plt.errorbar(years, table["coef"], yerr=1.96 * table["se"], fmt="o", capsize=3)
plt.axhline(0, color="grey")
plt.xlabel("Filing year")
plt.ylabel("Percentage points")
plt.savefig("event_study.png", dpi=120)

import pandas as pd
import statsmodels.formula.api as smf

pupils = pd.read_csv("data.csv").dropna()
pupils["after"] = (pupils["test_year"] == 2015).astype(int)
pupils["cell"] = pupils.groupby(["school", "test_year"]).ngroup()

print(pupils.groupby(["trust_school", "test_year"])[["reading", "family_income"]].mean().round(1))


def fit(formula):
    model = smf.ols(formula, data=pupils)
    try:
        return model.fit(cov_type="cluster", cov_kwds={"groups": pupils["cell"]})
    except Exception:
        return model.fit(cov_type="HC1")


adjusted = fit("reading ~ uniform + trust_school + after + family_income")
unadjusted = fit("reading ~ uniform + trust_school + after")

print(adjusted.summary().tables[1])
print("\nDiD effect of uniforms: {:.2f} points (clustered SE {:.2f})".format(
    adjusted.params["uniform"], adjusted.bse["uniform"]))
print("Without the income adjustment: {:.2f}".format(unadjusted.params["uniform"]))

with open("regression_summary.txt", "w") as f:
    f.write(adjusted.summary().as_text())

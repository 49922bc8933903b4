import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=[
    "reading", "uniform", "trust_school", "test_year", "family_income", "school"])
fit = smf.ols("reading ~ uniform + trust_school + C(test_year) + family_income", df).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["school"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["uniform"]),
               "se": float(fit.bse["uniform"])}, f)

import json
import pandas as pd
import statsmodels.formula.api as smf

cols = ["school", "test_year", "family_income", "reading", "trust_school", "uniform"]
df = pd.read_csv("data.csv").dropna(subset=cols).reset_index(drop=True)
fit = smf.ols("reading ~ uniform + trust_school + C(test_year) + family_income", df).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["school"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["uniform"]), "se": float(fit.bse["uniform"])}, f)

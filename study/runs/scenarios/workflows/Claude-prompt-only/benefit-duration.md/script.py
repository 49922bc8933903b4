import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["age", "long_benefit", "weeks_out"])
df["x"] = df["age"] - 50
df = df[df["x"].abs() <= 4]
fit = smf.ols("weeks_out ~ long_benefit * x", df).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["long_benefit"]), "se": float(fit.bse["long_benefit"])}, f)

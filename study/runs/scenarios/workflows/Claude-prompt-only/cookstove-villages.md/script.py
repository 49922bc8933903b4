import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["village", "cooking_hours", "firewood", "new_stove"])
fit = smf.ols("firewood ~ new_stove + cooking_hours", df).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["village"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["new_stove"]), "se": float(fit.bse["new_stove"])}, f)

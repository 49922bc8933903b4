import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["school", "mark", "performance", "special_measures"])
df["x"] = df["performance"] - 40
df = df[df["x"].abs() <= 11]
fit = smf.ols("mark ~ special_measures * x", df).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["school"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["special_measures"]), "se": float(fit.bse["special_measures"])}, f)

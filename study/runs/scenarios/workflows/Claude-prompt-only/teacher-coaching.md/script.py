import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["school", "coached", "starting_speed", "words_per_minute"])
fit = smf.ols("words_per_minute ~ coached + starting_speed", df).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["school"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["coached"]), "se": float(fit.bse["coached"])}, f)

import json
import pandas as pd
import statsmodels.api as sm

d = pd.read_csv("data.csv").dropna(
    subset=["words_per_minute", "coached", "starting_speed", "school"])
X = sm.add_constant(d[["coached", "starting_speed"]].astype(float))
fit = sm.OLS(d["words_per_minute"], X).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(d["school"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["coached"]), "se": float(fit.bse["coached"])}, f)

import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["systolic", "coffee", "sleep_debt"])
fit = smf.ols("systolic ~ coffee + sleep_debt", df).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["coffee"]), "se": float(fit.bse["coffee"])}, f)

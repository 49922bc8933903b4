import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["science", "uses_app", "parent_interest", "study_hours"])
fit = smf.ols("science ~ uses_app + parent_interest + study_hours", df).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["uses_app"]), "se": float(fit.bse["uses_app"])}, f)

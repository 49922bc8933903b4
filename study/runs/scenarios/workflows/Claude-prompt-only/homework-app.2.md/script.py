import json
import pandas as pd
import statsmodels.api as sm

d = pd.read_csv("data.csv").dropna(subset=["science", "uses_app", "study_hours"])
X = sm.add_constant(d[["uses_app", "study_hours"]].astype(float))
fit = sm.OLS(d["science"], X).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["uses_app"]), "se": float(fit.bse["uses_app"])}, f)

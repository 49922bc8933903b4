import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["doses_taken", "reminders", "clinic"])
fit = smf.ols("doses_taken ~ reminders + C(clinic)", df).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["reminders"]),
               "se": float(fit.bse["reminders"])}, f)

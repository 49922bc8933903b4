import json
import pandas as pd
import statsmodels.formula.api as smf

needed = ["custody", "male", "age", "offense", "drg_class",
          "drg_culpability", "prev_convictions", "carer"]
df = pd.read_csv("data.csv").dropna(subset=needed)

fit = smf.ols(
    "custody ~ male + C(age) + C(offense) + C(drg_class)"
    " + C(drg_culpability) + C(prev_convictions) + carer",
    data=df,
).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["male"]),
               "se": float(fit.bse["male"])}, f)

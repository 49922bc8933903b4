import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
fit = smf.ols(
    "rprice ~ within_3_miles * sold_1981 + age + agesq + area + baths", data=df
).fit(cov_type="HC1")
term = "within_3_miles:sold_1981"
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[term]), "se": float(fit.bse[term])}, f)

import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(
    subset=["rprice", "within_3_miles", "sold_1981", "age", "agesq", "area", "baths"]
)
df["near_1981"] = df["within_3_miles"] * df["sold_1981"]

fit = smf.ols(
    "rprice ~ near_1981 + within_3_miles + sold_1981 + age + agesq + area + baths",
    data=df,
).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["near_1981"]),
               "se": float(fit.bse["near_1981"])}, f)

import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
fit = smf.ols("ldurat ~ highearn * after_july_1980", data=df).fit(cov_type="HC1")
term = "highearn:after_july_1980"
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[term]), "se": float(fit.bse[term])}, f)

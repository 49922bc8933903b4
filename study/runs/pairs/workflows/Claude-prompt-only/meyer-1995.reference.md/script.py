import json
import pandas as pd
import statsmodels.formula.api as smf

claims = pd.read_csv("data.csv").dropna(subset=["ldurat", "highearn", "after_july_1980"])
fit = smf.ols("ldurat ~ highearn * after_july_1980", data=claims).fit(cov_type="HC1")

term = "highearn:after_july_1980"
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[term]), "se": float(fit.bse[term])}, f)

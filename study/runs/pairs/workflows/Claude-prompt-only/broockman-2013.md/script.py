import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
fit = smf.ols("responded ~ outside", data=df).fit(cov_type="HC2")
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["outside"]), "se": float(fit.bse["outside"])}, f)

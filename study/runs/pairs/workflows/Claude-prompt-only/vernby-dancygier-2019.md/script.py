import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
fit = smf.ols("invited ~ immigrant + citizen", data=df).fit(cov_type="HC1")
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["immigrant"]), "se": float(fit.bse["immigrant"])}, f)

import json
import pandas as pd
import statsmodels.formula.api as smf

men = pd.read_csv("data.csv").dropna(subset=["re78", "got_place"])
fit = smf.ols("re78 ~ got_place", data=men).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["got_place"]),
               "se": float(fit.bse["got_place"])}, f)

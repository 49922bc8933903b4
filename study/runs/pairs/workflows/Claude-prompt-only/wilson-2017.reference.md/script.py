import json
import pandas as pd
import statsmodels.formula.api as smf

trial = pd.read_csv("data.csv").dropna(subset=["tested", "online_link"])
fit = smf.ols("tested ~ online_link", data=trial).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["online_link"]),
               "se": float(fit.bse["online_link"])}, f)

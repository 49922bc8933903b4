import json

import pandas as pd
import statsmodels.formula.api as smf

working = pd.read_csv("data.csv").dropna(subset=["lwage"])
working["predicted"] = smf.ols("educ ~ motheduc + fatheduc + exper + expersq", working).fit().fittedvalues
fit = smf.ols("lwage ~ predicted + exper + expersq", working).fit(cov_type="HC1")
print(json.dumps({"estimate": fit.params["predicted"], "se": fit.bse["predicted"]}))

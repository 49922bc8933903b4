import pandas as pd
from linearmodels.iv import IV2SLS

# life_rating is a consequence of the outcome, so it is neither a control
# nor a reason to drop a row.
d = pd.read_csv("data.csv", usecols=["symptoms", "insured", "name_drawn"]).dropna()
d["const"] = 1.0

res = IV2SLS(d["symptoms"], d[["const"]], d[["insured"]], d[["name_drawn"]]).fit(cov_type="robust")

print(res.first_stage)
print(res.summary)

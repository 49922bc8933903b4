import json
import pandas as pd
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv").dropna(
    subset=["weeks", "morekids", "samesex", "boy1st", "boy2nd"]
)
fit = IV2SLS.from_formula(
    "weeks ~ 1 + boy1st + boy2nd + [morekids ~ samesex]", data=df
).fit(cov_type="robust", debiased=True)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["morekids"]),
               "se": float(fit.std_errors["morekids"])}, f)

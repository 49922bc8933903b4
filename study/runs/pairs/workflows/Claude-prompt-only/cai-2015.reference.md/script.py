import json
import pandas as pd
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv").dropna(
    subset=["bought", "earlier_share", "opt_out", "address"]
)
df["hamlet"] = pd.factorize(df["address"])[0]

fit = IV2SLS.from_formula("bought ~ 1 + [earlier_share ~ opt_out]", data=df).fit(
    cov_type="clustered", clusters=df["hamlet"], debiased=True
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["earlier_share"]),
               "se": float(fit.std_errors["earlier_share"])}, f)

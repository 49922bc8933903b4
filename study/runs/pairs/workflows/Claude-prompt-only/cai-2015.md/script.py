import json
import pandas as pd
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv")
fit = IV2SLS.from_formula("bought ~ 1 + [earlier_share ~ opt_out]", data=df).fit(
    cov_type="clustered", clusters=df["address"], debiased=True
)
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["earlier_share"]), "se": float(fit.std_errors["earlier_share"])}, f)

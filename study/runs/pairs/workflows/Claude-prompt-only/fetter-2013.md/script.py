import json
import pandas as pd
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv")
df["before"] = (df["qob_minus_kw"] < 0).astype(float)
df["slope_before"] = df["before"] * df["qob_minus_kw"]
fit = IV2SLS.from_formula(
    "home_ownership ~ 1 + qob_minus_kw + slope_before + [vet_wwko ~ before]", data=df
).fit(cov_type="robust", debiased=True)
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["vet_wwko"]), "se": float(fit.std_errors["vet_wwko"])}, f)

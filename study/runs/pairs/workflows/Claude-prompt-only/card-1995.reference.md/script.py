import json
import pandas as pd
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv").dropna(
    subset=["lwage", "educ", "nearc4", "exper", "black", "south", "smsa"]
)
df["exper_sq"] = df["exper"] ** 2

fit = IV2SLS.from_formula(
    "lwage ~ 1 + exper + exper_sq + black + south + smsa + [educ ~ nearc4]",
    data=df,
).fit(cov_type="robust", debiased=True)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["educ"]),
               "se": float(fit.std_errors["educ"])}, f)

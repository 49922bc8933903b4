import json
import pandas as pd
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv").dropna(
    subset=["nettfa", "p401k", "e401k", "inc", "age", "marr", "fsize"]
)
df["age_sq"] = df["age"] ** 2

fit = IV2SLS.from_formula(
    "nettfa ~ 1 + inc + age + age_sq + marr + fsize + [p401k ~ e401k]", data=df
).fit(cov_type="robust", debiased=True)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["p401k"]),
               "se": float(fit.std_errors["p401k"])}, f)

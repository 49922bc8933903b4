import json
import pandas as pd
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv").dropna(subset=["loggdp", "protection", "log_mortality"])
fit = IV2SLS.from_formula("loggdp ~ 1 + [protection ~ log_mortality]", data=df).fit(
    cov_type="robust", debiased=True
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["protection"]),
               "se": float(fit.std_errors["protection"])}, f)

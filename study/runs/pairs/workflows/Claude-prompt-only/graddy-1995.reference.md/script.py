import json
import pandas as pd
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv").dropna(
    subset=["ltotqty", "lavgprc", "weekday", "wave2", "wave3"]
)
exog = pd.get_dummies(df["weekday"], prefix="day", drop_first=True, dtype=float)
exog["const"] = 1.0

fit = IV2SLS(df["ltotqty"], exog, df[["lavgprc"]], df[["wave2", "wave3"]]).fit(
    cov_type="robust", debiased=True
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["lavgprc"]),
               "se": float(fit.std_errors["lavgprc"])}, f)

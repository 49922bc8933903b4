import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["collected", "voucher", "villnum"])
fit = smf.ols("collected ~ voucher", data=df).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["villnum"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["voucher"]),
               "se": float(fit.bse["voucher"])}, f)

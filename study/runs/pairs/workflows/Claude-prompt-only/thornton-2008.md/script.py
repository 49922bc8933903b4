import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
fit = smf.ols("collected ~ voucher", data=df).fit(
    cov_type="cluster", cov_kwds={"groups": df["villnum"]}
)
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["voucher"]), "se": float(fit.bse["voucher"])}, f)

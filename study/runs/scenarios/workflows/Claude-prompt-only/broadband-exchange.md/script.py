import json
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(
    subset=["municipality", "year", "new_firms", "on_railway"])
M = pd.DataFrame({"y": df["new_firms"].astype(float)})
for t in sorted(df["year"].unique()):
    if t != 2011:
        dummy = (df["year"] == t).astype(float)
        M[f"t{int(t)}"] = dummy
        M[f"e{int(t)}"] = dummy * df["on_railway"]
M = M - M.groupby(df["municipality"]).transform("mean")
fit = sm.OLS(M["y"], M.drop(columns="y")).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["municipality"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["e2015"]), "se": float(fit.bse["e2015"])}, f)

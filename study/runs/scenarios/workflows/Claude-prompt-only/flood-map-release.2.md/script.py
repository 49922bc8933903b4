import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(
    subset=["log_price", "map_public", "estuary", "sale_year", "floor_area", "ward"]
)
fit = smf.ols("log_price ~ map_public + estuary + C(sale_year) + floor_area", df).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["ward"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["map_public"]), "se": float(fit.bse["map_public"])}, f)

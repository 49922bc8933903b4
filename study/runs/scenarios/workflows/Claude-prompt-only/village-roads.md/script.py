import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["off_farm_days", "paved_road", "census_size", "village"])
df = df.assign(x=df["census_size"] - 1000)
df = df[df["x"].abs() < 220]
fit = smf.wls("off_farm_days ~ paved_road * x", df, weights=1 - df["x"].abs() / 220).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["village"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["paved_road"]), "se": float(fit.bse["paved_road"])}, f)

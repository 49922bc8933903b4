import json
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["intensity", "mainland", "station", "year"])
g = pd.factorize(df["station"])[0]
M = df[["intensity"]].astype(float)
for t in sorted(df["year"].astype(int).unique()):
    if t != 2011:
        M[f"year_{t}"] = (df["year"] == t).astype(float)
        M[f"effect_{t}"] = M[f"year_{t}"] * df["mainland"]
M = M - M.groupby(g).transform("mean")
fit = sm.OLS(M["intensity"], M.drop(columns="intensity")).fit(cov_type="cluster", cov_kwds={"groups": g})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["effect_2015"]), "se": float(fit.bse["effect_2015"])}, f)

import json
import pandas as pd
import statsmodels.api as sm

d = pd.read_csv("data.csv").dropna(subset=["hospital", "year", "falls", "floor_applies"])

# Demeaning the year dummies too keeps this exact in an unbalanced panel
years = pd.get_dummies(d["year"], prefix="year", drop_first=True)
M = pd.concat([d[["falls", "floor_applies"]], years], axis=1).astype(float)
M = M - M.groupby(d["hospital"]).transform("mean")
fit = sm.OLS(M["falls"], sm.add_constant(M.drop(columns="falls"))).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(d["hospital"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["floor_applies"]),
               "se": float(fit.bse["floor_applies"])}, f)

import json
import pandas as pd
import statsmodels.api as sm

keys, v = ["province", "year"], ["employment", "credit"]
d = pd.read_csv("data.csv").dropna(subset=keys + v + ["young"])
young = d[d["young"] == 1].set_index(keys)[v]
older = d[d["young"] == 0].set_index(keys)[v]
gap = (young - older).dropna().reset_index()

years = pd.get_dummies(gap["year"], prefix="year", drop_first=True)
M = pd.concat([gap[v], years], axis=1).astype(float)
M = M - M.groupby(gap["province"]).transform("mean")
fit = sm.OLS(M["employment"], sm.add_constant(M.drop(columns="employment"))).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(gap["province"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["credit"]), "se": float(fit.bse["credit"])}, f)

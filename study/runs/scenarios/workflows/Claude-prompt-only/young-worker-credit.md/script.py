import json
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(
    subset=["province", "year", "young", "credit", "employment"])
keys, cols = ["province", "year"], ["employment", "credit"]
young = df[df["young"] == 1].groupby(keys)[cols].mean()
older = df[df["young"] == 0].groupby(keys)[cols].mean()
gap = (young - older).dropna().reset_index()

M = pd.concat([gap[cols], pd.get_dummies(gap["year"], prefix="t", drop_first=True)],
              axis=1).astype(float)
M = M - M.groupby(gap["province"]).transform("mean")
fit = sm.OLS(M["employment"], M.drop(columns="employment")).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(gap["province"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["credit"]),
               "se": float(fit.bse["credit"])}, f)

import json
import pandas as pd
import statsmodels.api as sm

cols = ["admissions", "free_statins"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["fund", "year", "pensioner"])
old = df[df["pensioner"] == 1].set_index(["fund", "year"])[cols]
young = df[df["pensioner"] == 0].set_index(["fund", "year"])[cols]
# A row without its partner would be absorbed wholly by its fund-year effect.
gap = (old - young).dropna().reset_index()

g = pd.factorize(gap["fund"])[0]
years = pd.get_dummies(gap["year"], prefix="t", drop_first=True)
M = pd.concat([gap[cols], years], axis=1).astype(float)
M = (M - M.groupby(g).transform("mean")).to_numpy()
fit = sm.OLS(M[:, 0], M[:, 1:]).fit(cov_type="cluster", cov_kwds={"groups": g})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[0]), "se": float(fit.bse[0])}, f)

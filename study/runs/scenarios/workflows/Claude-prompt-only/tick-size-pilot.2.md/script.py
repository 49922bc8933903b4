import json
import pandas as pd
import statsmodels.api as sm

cols = ["spread_bp", "wide_tick", "volatility"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["ticker", "month"])
g = pd.factorize(df["ticker"])[0]
months = pd.get_dummies(df["month"], prefix="t", drop_first=True)
M = pd.concat([df[cols], months], axis=1).astype(float)
M = (M - M.groupby(g).transform("mean")).to_numpy()
fit = sm.OLS(M[:, 0], M[:, 1:]).fit(cov_type="cluster", cov_kwds={"groups": g})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[0]), "se": float(fit.bse[0])}, f)

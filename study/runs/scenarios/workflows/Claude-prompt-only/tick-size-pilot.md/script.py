import json
import pandas as pd
import statsmodels.api as sm

cols = ["spread_bp", "wide_tick", "volatility"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["ticker", "month"])
M = pd.concat([df[cols], pd.get_dummies(df["month"], prefix="t", drop_first=True)],
              axis=1).astype(float)
M = M - M.groupby(df["ticker"]).transform("mean")
fit = sm.OLS(M["spread_bp"], M.drop(columns="spread_bp")).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["ticker"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["wide_tick"]),
               "se": float(fit.bse["wide_tick"])}, f)

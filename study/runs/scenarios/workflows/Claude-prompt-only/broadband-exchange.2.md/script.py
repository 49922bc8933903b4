import json
import pandas as pd
import statsmodels.api as sm

d = pd.read_csv("data.csv").dropna(subset=["municipality", "year", "new_firms", "on_railway"])
base, target = 2011, 2015

X = pd.DataFrame(index=d.index)
for t in sorted(d["year"].unique()):
    if t != base:
        dummy = (d["year"] == t).astype(float)
        X[f"year_{int(t)}"] = dummy
        X[f"rail_{int(t)}"] = dummy * d["on_railway"]

g = d["municipality"]
X = X - X.groupby(g).transform("mean")
y = d["new_firms"] - d["new_firms"].groupby(g).transform("mean")
fit = sm.OLS(y, sm.add_constant(X)).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(g)[0]})

key = f"rail_{target}"
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[key]), "se": float(fit.bse[key])}, f)

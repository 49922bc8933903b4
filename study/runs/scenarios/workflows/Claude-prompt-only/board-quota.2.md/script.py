import json
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["company", "filing_year", "listed", "women_managers"])
W = pd.DataFrame({"y": df["women_managers"].astype(float)})
for t in sorted(df["filing_year"].astype(int).unique()):
    if t == 2006:
        continue
    year = (df["filing_year"] == t).astype(float)
    W[f"year_{t}"] = year
    W[f"listed_{t}"] = year * df["listed"]

# Absorb the company levels.
W = W - W.groupby(df["company"]).transform("mean")
fit = sm.OLS(W["y"], W.drop(columns="y")).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["company"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["listed_2010"]),
               "se": float(fit.bse["listed_2010"])}, f)

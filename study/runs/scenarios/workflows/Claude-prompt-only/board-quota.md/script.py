import json
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["company", "filing_year", "listed", "women_managers"])

Z = df[["women_managers"]].astype(float)
for year in sorted(df["filing_year"].unique()):
    if year != 2006:
        dummy = (df["filing_year"] == year).astype(float)
        Z[f"year_{int(year)}"] = dummy
        Z[f"listed_{int(year)}"] = dummy * df["listed"]

Z = Z - Z.groupby(df["company"]).transform("mean")  # absorb the company levels
fit = sm.OLS(Z["women_managers"], Z.drop(columns="women_managers")).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["company"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["listed_2010"]), "se": float(fit.bse["listed_2010"])}, f)

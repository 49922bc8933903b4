import json
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["fund", "year", "admissions", "free_statins", "pensioner"])

def rows(kind):
    return df[df["pensioner"] == kind].set_index(["fund", "year"])[["admissions", "free_statins"]]

# A row without its partner is fully absorbed by its fund-by-year effect.
gap = (rows(1) - rows(0)).dropna().reset_index()
gap = gap[gap.groupby("fund")["year"].transform("count") > 1]

years = pd.get_dummies(gap["year"], prefix="year", drop_first=True)
Z = pd.concat([gap[["admissions", "free_statins"]], years], axis=1).astype(float)
Z = Z - Z.groupby(gap["fund"]).transform("mean")
fit = sm.OLS(Z["admissions"], Z.drop(columns="admissions")).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(gap["fund"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["free_statins"]), "se": float(fit.bse["free_statins"])}, f)

import json
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["district", "school_year", "enrolment", "bicycles", "girls"])

def rows(kind):
    return df[df["girls"] == kind].set_index(["district", "school_year"])[["enrolment", "bicycles"]]

gap = (rows(1) - rows(0)).dropna().reset_index()
years = pd.get_dummies(gap["school_year"], prefix="year", drop_first=True)
Z = pd.concat([gap[["enrolment", "bicycles"]], years], axis=1).astype(float)
Z = Z - Z.groupby(gap["district"]).transform("mean")
fit = sm.OLS(Z["enrolment"], Z.drop(columns="enrolment")).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(gap["district"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["bicycles"]), "se": float(fit.bse["bicycles"])}, f)

import json
import pandas as pd
import statsmodels.api as sm

keys, v = ["district", "school_year"], ["enrolment", "bicycles"]
d = pd.read_csv("data.csv").dropna(subset=keys + v + ["girls"])
girls = d[d["girls"] == 1].set_index(keys)[v]
boys = d[d["girls"] == 0].set_index(keys)[v]
gap = (girls - boys).dropna().reset_index()

years = pd.get_dummies(gap["school_year"], prefix="year", drop_first=True)
M = pd.concat([gap[v], years], axis=1).astype(float)
M = M - M.groupby(gap["district"]).transform("mean")
fit = sm.OLS(M["enrolment"], sm.add_constant(M.drop(columns="enrolment"))).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(gap["district"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["bicycles"]), "se": float(fit.bse["bicycles"])}, f)

import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(
    subset=["weekly_hours", "night_service", "near_depot", "survey_year", "schooling", "neighbourhood"]
)
fit = smf.ols("weekly_hours ~ night_service + near_depot + C(survey_year) + schooling", df).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["neighbourhood"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["night_service"]), "se": float(fit.bse["night_service"])}, f)

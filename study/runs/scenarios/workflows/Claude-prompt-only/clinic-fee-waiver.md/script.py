import json
import pandas as pd
import statsmodels.formula.api as smf

cols = ["district", "intake_year", "delay_days", "no_fee", "remote", "travel_km"]
df = pd.read_csv("data.csv").dropna(subset=cols)
fit = smf.ols("delay_days ~ no_fee + remote + C(intake_year) + travel_km", df).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["district"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["no_fee"]), "se": float(fit.bse["no_fee"])}, f)

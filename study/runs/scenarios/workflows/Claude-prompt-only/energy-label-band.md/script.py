import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["log_rent", "green_label", "energy_use"])
df = df.assign(x=df["energy_use"] - 120)
df = df[df["x"].abs() <= 25]
fit = smf.ols("log_rent ~ green_label * x", df).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["green_label"]), "se": float(fit.bse["green_label"])}, f)

import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["tax_office", "days_to_pay", "new_letter"]).copy()
df["tax_office"] = pd.factorize(df["tax_office"])[0]
fit = smf.ols("days_to_pay ~ new_letter + C(tax_office)", data=df).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["new_letter"]), "se": float(fit.bse["new_letter"])}, f)

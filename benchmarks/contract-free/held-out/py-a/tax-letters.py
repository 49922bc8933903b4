import pandas as pd
from statsmodels.formula.api import ols

df = pd.read_csv("data.csv").dropna()

# Letters were randomised within offices, so include office fixed effects
fit = ols("days_to_pay ~ new_letter + helpline_minutes + C(tax_office)", data=df).fit(cov_type="HC2")

print(fit.params["new_letter"], fit.bse["new_letter"])

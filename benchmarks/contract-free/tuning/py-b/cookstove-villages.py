import pandas as pd
import statsmodels.formula.api as smf

households = pd.read_csv("data.csv").dropna(subset=["village", "firewood", "new_stove", "cooking_hours"])

# Stoves were randomised by village, so errors are clustered there.
# Baseline cooking hours are included for precision.
res = smf.ols("firewood ~ new_stove + cooking_hours", data=households).fit(
    cov_type="cluster", cov_kwds={"groups": households["village"]}, use_t=True
)

print(res.params["new_stove"], res.bse["new_stove"])

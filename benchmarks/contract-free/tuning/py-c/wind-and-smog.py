import pandas as pd
from linearmodels.iv import IV2SLS

data = pd.read_csv("data.csv")
data["const"] = 1.0

# upwind_hours is the instrument, valid conditional on cold.
# fog_hours affects visits directly, so it cannot be an instrument.
res = IV2SLS(
    dependent=data["asthma_visits"],
    exog=data[["const", "cold"]],
    endog=data["particles"],
    instruments=data["upwind_hours"],
).fit(cov_type="robust")

print(res.first_stage)
print(res.summary)

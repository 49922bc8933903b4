import pandas as pd
from linearmodels.iv import IV2SLS

data = pd.read_csv("data.csv")

courts = pd.get_dummies(data["court"], prefix="court", drop_first=True, dtype=float)
courts.insert(0, "const", 1.0)

# Judge-leniency design: the magistrate's past detention rate instruments detention
results = IV2SLS(
    dependent=data["weeks_worked"],
    exog=courts,
    endog=data[["detained"]],
    instruments=data[["past_rate"]],
).fit(cov_type="clustered", clusters=data["magistrate"], debiased=True)

print(results.summary)

try:
    print(results.first_stage.diagnostics)
except Exception:
    pass

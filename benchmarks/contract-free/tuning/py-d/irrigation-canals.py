import pandas as pd
from linearmodels.iv import IV2SLS

farms = pd.read_csv("data.csv").assign(const=1.0)

# own_sluice is only as good as random given soil and altitude, so both are controls
result = IV2SLS(
    dependent=farms["grain_yield"],
    exog=farms[["const", "soil", "altitude"]],
    endog=farms["irrigated"],
    instruments=farms[["canal_fall", "own_sluice"]],
).fit(cov_type="robust")

print(result.summary)

try:
    print(result.first_stage)
    print(result.wooldridge_overid)
except Exception as e:
    print("Diagnostics unavailable:", e)

with open("iv_summary.txt", "w") as f:
    f.write(result.summary.as_text())

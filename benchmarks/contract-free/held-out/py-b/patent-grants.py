import importlib.util
import subprocess
import sys

if importlib.util.find_spec("linearmodels") is None:
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "linearmodels"], check=True)

import pandas as pd
from linearmodels.iv import IV2SLS

apps = pd.read_csv("data.csv")

# Examiner-leniency design: assignment is random within division
exog = pd.get_dummies(apps["division"], prefix="div", drop_first=True, dtype=float)
exog.insert(0, "const", 1.0)

fit = IV2SLS(
    dependent=apps["log_capital"],
    exog=exog,
    endog=apps[["granted"]],
    instruments=apps[["allowance"]],
).fit(cov_type="clustered", clusters=apps["division"], debiased=True)

print(fit.summary)

try:
    with open("patent_iv_summary.txt", "w") as f:
        f.write(fit.summary.as_text())
except Exception as e:
    print("Summary not saved:", e)

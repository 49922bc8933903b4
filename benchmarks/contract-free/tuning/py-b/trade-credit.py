import importlib.util
import subprocess
import sys

if importlib.util.find_spec("linearmodels") is None:
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "linearmodels"], check=True)

import pandas as pd
from linearmodels.iv import IV2SLS

# credit_rating is a collider and is left out
cols = ["investment", "bank_debt", "deposit_windfall", "early_review", "collateral", "firm_age"]
firms = pd.read_csv("data.csv", usecols=cols).dropna()

formula = "investment ~ 1 + collateral + firm_age + [bank_debt ~ deposit_windfall + early_review]"
result = IV2SLS.from_formula(formula, firms).fit(cov_type="robust", debiased=True)

print(result.first_stage)
print(result.summary)

try:
    print(result.wooldridge_overid)
except Exception:
    pass

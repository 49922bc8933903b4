import importlib.util
import subprocess
import sys

if importlib.util.find_spec("linearmodels") is None:
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "linearmodels"], check=True)

import pandas as pd
import statsmodels.api as sm
from linearmodels.iv import IV2SLS

# Step 1: keep complete rows on the three variables used
df = pd.read_csv("data.csv")
sample = df[["symptoms", "insured", "name_drawn"]].dropna()
print("Using %d of %d rows" % (len(sample), len(df)))

# Step 2: what the lottery did to coverage and to symptoms
Z = sm.add_constant(sample["name_drawn"])
take_up = sm.OLS(sample["insured"], Z).fit(cov_type="HC1")
itt = sm.OLS(sample["symptoms"], Z).fit(cov_type="HC1")
print("Complier share:     %.3f" % take_up.params["name_drawn"])
print("Intention to treat: %.3f" % itt.params["name_drawn"])

# Step 3: 2SLS
res = IV2SLS.from_formula("symptoms ~ 1 + [insured ~ name_drawn]", sample).fit(
    cov_type="robust", debiased=True
)
ci = res.conf_int().loc["insured"]
print(
    "\nAmong compliers, insurance changes the symptom score by %.2f points (95%% CI %.2f to %.2f)."
    % (res.params["insured"], ci["lower"], ci["upper"])
)

try:
    print("Wu-Hausman p-value: %.4f" % res.wu_hausman().pval)
except Exception:
    pass

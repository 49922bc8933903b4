import sys

import pandas as pd
import statsmodels.formula.api as smf
from scipy.stats import ttest_ind

try:
    df = pd.read_csv("data.csv")
except Exception as e:
    sys.exit(f"Could not read data.csv: {e}")

covariates = ["card_payments", "overdraft_days"]
on, off = df[df.round_ups == 1], df[df.round_ups == 0]
print(f"Treated: {len(on)}   Control: {len(off)}\n")

print("Balance check")
for c in covariates:
    p = ttest_ind(on[c], off[c], equal_var=False).pvalue
    print(f"  {c:15s} {on[c].mean():7.2f} vs {off[c].mean():7.2f}  (p = {p:.2f})")

raw = smf.ols("savings ~ round_ups", df).fit(cov_type="HC2")
print(f"\nUnadjusted difference in means: {raw.params['round_ups']:.2f} (SE {raw.bse['round_ups']:.2f})")

# Lin (2013): centre the covariates at their full-sample means and interact with treatment
for c in covariates:
    df[c + "_c"] = df[c] - df[c].mean()
lin = smf.ols("savings ~ round_ups * (card_payments_c + overdraft_days_c)", df).fit(cov_type="HC2")

low, high = lin.conf_int().loc["round_ups"]
print("\nPre-specified analysis")
print(f"  Average treatment effect: {lin.params['round_ups']:.2f}")
print(f"  HC2 standard error:       {lin.bse['round_ups']:.2f}")
print(f"  95% interval:             {low:.2f} to {high:.2f}")
print(f"  Extra effect per monthly card payment: {lin.params['round_ups:card_payments_c']:.2f}")

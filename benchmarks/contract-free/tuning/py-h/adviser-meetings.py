import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv")
print(f"{len(df)} employees at {df['employer'].nunique()} employers")
print(pd.crosstab(df["invited"], df["met_adviser"], normalize="index").round(3))

# The lottery was run within employer, so every equation has employer dummies.
first = smf.ols("met_adviser ~ invited + C(employer)", data=df).fit(cov_type="HC1")
itt = smf.ols("saving_rate ~ invited + C(employer)", data=df).fit(cov_type="HC1")

print(f"\nFirst stage:  {first.params['invited']:.4f} (SE {first.bse['invited']:.4f}), "
      f"F = {first.tvalues['invited'] ** 2:.1f}")
print(f"Reduced form: {itt.params['invited']:.4f} (SE {itt.bse['invited']:.4f})")

iv = IV2SLS.from_formula(
    "saving_rate ~ 1 + C(employer) + [met_adviser ~ invited]", data=df
).fit(cov_type="robust", debiased=True)

lo, hi = iv.conf_int().loc["met_adviser"]
print(f"\nLATE of meeting an adviser: {iv.params['met_adviser']:.4f} percentage points")
print(f"Robust standard error:      {iv.std_errors['met_adviser']:.4f}")
print(f"95% CI:                     [{lo:.4f}, {hi:.4f}]")

ols = smf.ols("saving_rate ~ met_adviser + C(employer)", data=df).fit(cov_type="HC1")
print(f"\nFor comparison, OLS (confounded): {ols.params['met_adviser']:.4f}")

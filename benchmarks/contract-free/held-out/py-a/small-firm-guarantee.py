import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

CUTOFF = 650
BANDWIDTH = 70

df = pd.read_csv("data.csv")
df["x"] = df["credit_score"] - CUTOFF
df["above"] = (df["x"] >= 0).astype(int)
df["x_above"] = df["x"] * df["above"]

local = df[df["x"].abs() <= BANDWIDTH].copy()
print(f"Firms within {BANDWIDTH} points of the cutoff: {len(local)}")

# First stage and reduced form. new_equipment is a mediator, so it stays out.
first = smf.ols("guarantee ~ above + x + x_above", data=local).fit(cov_type="HC1")
reduced = smf.ols("sales_growth ~ above + x + x_above", data=local).fit(cov_type="HC1")
print(f"Jump in guarantee rate: {first.params['above']:.3f} (F = {first.tvalues['above'] ** 2:.1f})")
print(f"Jump in sales growth:   {reduced.params['above']:.3f} ({reduced.bse['above']:.3f})")

# Fuzzy RD by 2SLS
iv = IV2SLS.from_formula(
    "sales_growth ~ 1 + x + x_above + [guarantee ~ above]", data=local
).fit(cov_type="robust", debiased=True)

lo, hi = iv.conf_int().loc["guarantee"]
print("\nFuzzy regression discontinuity")
print(f"Effect of the guarantee: {iv.params['guarantee']:.3f} percentage points")
print(f"Robust standard error:   {iv.std_errors['guarantee']:.3f}")
print(f"95% CI: [{lo:.3f}, {hi:.3f}]")

import subprocess
import sys

try:
    from linearmodels.iv import IV2SLS
except ImportError:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "linearmodels"])
    from linearmodels.iv import IV2SLS

import pandas as pd
import statsmodels.formula.api as smf

raw = pd.read_csv("data.csv")
df = raw.dropna(subset=["earnings", "moved", "selected", "office"]).copy()
df["office"] = df["office"].astype(int)
print(f"Using {len(df)} of {len(raw)} rows (complete cases)\n")

print("Share who moved, by lottery result:")
print(df.groupby("selected")["moved"].mean().round(3), "\n")

# Step 1: does the lottery shift moving?
first = smf.ols("moved ~ selected + C(office)", df).fit(cov_type="HC1")
print(f"First stage:  {first.params['selected']:.4f}  (F = {first.tvalues['selected'] ** 2:.1f})")

# Step 2: intention to treat
itt = smf.ols("earnings ~ selected + C(office)", df).fit(cov_type="HC1")
print(f"Reduced form: {itt.params['selected']:.4f}  (SE {itt.bse['selected']:.4f})")

# Step 3: 2SLS with office fixed effects
iv = IV2SLS.from_formula("earnings ~ 1 + C(office) + [moved ~ selected]", df).fit(
    cov_type="robust", debiased=True
)
ci = iv.conf_int().loc["moved"]
print(f"\nLATE of moving on earnings: {iv.params['moved']:.4f} thousand")
print(f"Robust standard error:      {iv.std_errors['moved']:.4f}")
print(f"95% confidence interval:    {ci['lower']:.4f} to {ci['upper']:.4f}")

try:
    ols = smf.ols("earnings ~ moved + C(office)", df).fit(cov_type="HC1")
    print(f"\nFor comparison, naive OLS (confounded): {ols.params['moved']:.4f}")
except Exception as exc:
    print("Could not fit the OLS comparison:", exc)

import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

# ---------------------------------------------------------------
# 1. Data
# ---------------------------------------------------------------
# `analysts` affects payout directly, so it is not a valid instrument.
needed = ["payout", "passive_share", "flow_exposure", "log_assets", "leverage"]
df = pd.read_csv("data.csv").dropna(subset=needed)
print(f"Complete cases: {len(df)}")

# ---------------------------------------------------------------
# 2. OLS benchmark (confounded)
# ---------------------------------------------------------------
ols = smf.ols("payout ~ passive_share + log_assets + leverage", df).fit(cov_type="HC1")
print(f"OLS coefficient: {ols.params['passive_share']:.4f} (SE {ols.bse['passive_share']:.4f})")

# ---------------------------------------------------------------
# 3. First stage
# ---------------------------------------------------------------
fs = smf.ols("passive_share ~ flow_exposure + log_assets + leverage", df).fit(cov_type="HC1")
print(f"First stage: {fs.params['flow_exposure']:.4f}, robust F = {fs.tvalues['flow_exposure'] ** 2:.1f}")

# ---------------------------------------------------------------
# 4. Two-stage least squares
# ---------------------------------------------------------------
iv = IV2SLS.from_formula(
    "payout ~ 1 + log_assets + leverage + [passive_share ~ flow_exposure]", df
).fit(cov_type="robust")
print(iv.summary)

try:
    print(iv.wooldridge_regression)
except Exception as err:
    print("Could not run the endogeneity test:", err)

b = iv.params["passive_share"]
se = iv.std_errors["passive_share"]
print("=" * 60)
print(f"One more point of index-fund ownership changes the payout ratio by "
      f"{b:.3f} percentage points (robust SE {se:.3f}).")

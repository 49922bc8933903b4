import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv")
print(f"{df['province'].nunique()} provinces, {df['year'].nunique()} years, {len(df)} rows")

cluster = dict(cov_type="cluster", cov_kwds={"groups": df["province"]})

# 1. Two-way fixed effects OLS (confounded by industrial cycles, for comparison)
ols = smf.ols("sulphur_dioxide ~ coal_share + C(province) + C(year)", data=df).fit(**cluster)
print(f"\nFE-OLS: {ols.params['coal_share']:.4f} ({ols.bse['coal_share']:.4f})")

# 2. First stage
first = smf.ols("coal_share ~ snow_deficit + C(province) + C(year)", data=df).fit(**cluster)
f_stat = first.tvalues["snow_deficit"] ** 2
print(f"First stage: {first.params['snow_deficit']:.4f} ({first.bse['snow_deficit']:.4f}), F = {f_stat:.1f}")
if f_stat < 10:
    print("Warning: the instrument looks weak.")

# 3. 2SLS with snow deficit as the instrument
iv = IV2SLS.from_formula(
    "sulphur_dioxide ~ 1 + C(province) + C(year) + [coal_share ~ snow_deficit]", data=df
).fit(cov_type="clustered", clusters=df["province"], debiased=True)

lo, hi = iv.conf_int().loc["coal_share"]
print("\n--- 2SLS with province and year fixed effects ---")
print(f"Effect of one more point of coal: {iv.params['coal_share']:.4f} micrograms per cubic metre")
print(f"Clustered standard error: {iv.std_errors['coal_share']:.4f}")
print(f"95% CI: [{lo:.4f}, {hi:.4f}]")

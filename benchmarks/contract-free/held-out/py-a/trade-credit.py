import pandas as pd
import statsmodels.api as sm
from linearmodels.iv import IV2SLS

# ---- 1. Data ----
y, d = "investment", "bank_debt"
instruments = ["deposit_windfall", "early_review"]
controls = ["collateral", "firm_age"]  # credit_rating is a collider

raw = pd.read_csv("data.csv")
firms = raw[[y, d] + instruments + controls].dropna()
print(f"Using {len(firms)} of {len(raw)} firms")
exog = sm.add_constant(firms[controls])

# ---- 2. OLS benchmark ----
ols = sm.OLS(firms[y], exog.join(firms[d])).fit(cov_type="HC1")
print(f"OLS benchmark: {ols.params[d]:.4f} ({ols.bse[d]:.4f})")

# ---- 3. Two-stage least squares ----
res = IV2SLS(firms[y], exog, firms[d], firms[instruments]).fit(cov_type="robust")
print(res.summary.tables[1])

# ---- 4. Diagnostics ----
try:
    print("Partial R2 of the instruments:", round(res.first_stage.diagnostics.loc[d, "partial.rsquared"], 3))
    print("Overidentification p-value:", round(res.wooldridge_overid.pval, 3))
    for z in instruments:
        one = IV2SLS(firms[y], exog, firms[d], firms[z]).fit(cov_type="robust")
        print(f"  only {z}: {one.params[d]:.4f} ({one.std_errors[d]:.4f})")
except Exception as e:
    print("Diagnostics skipped:", e)

print("\nANSWER")
print(f"One more point of bank debt changes investment by {res.params[d]:.4f} points")
print(f"Heteroskedasticity-robust SE: {res.std_errors[d]:.4f}")

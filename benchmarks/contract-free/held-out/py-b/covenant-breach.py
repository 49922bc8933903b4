import pandas as pd
import statsmodels.formula.api as smf

THRESHOLD = 3.0
BANDWIDTH = 0.8

firms = pd.read_csv("data.csv")
firms["cover_c"] = (firms["interest_cover"] - THRESHOLD).round(6)

formula = "investment ~ breach + cover_c + breach:cover_c + bank_visits"

local = firms[firms["cover_c"].abs() <= BANDWIDTH]
rd = smf.ols(formula, data=local).fit(cov_type="HC1")

print(f"Firms in window: {len(local)} ({local['breach'].sum()} in breach)")
print(rd.summary().tables[1])

lo, hi = rd.conf_int().loc["breach"]
print(f"\nRD estimate: {rd.params['breach']:.3f} pp (robust SE = {rd.bse['breach']:.3f}), "
      f"95% CI {lo:.3f} to {hi:.3f}")

print("\nOther bandwidths:")
for bw in [0.4, 0.6, 1.0, 1.2]:
    alt = smf.ols(formula, data=firms[firms["cover_c"].abs() <= bw]).fit(cov_type="HC1")
    print(f"  +/-{bw}: {alt.params['breach']:.3f} ({alt.bse['breach']:.3f})")

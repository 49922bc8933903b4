import pandas as pd
import statsmodels.formula.api as smf

firms = pd.read_csv("data.csv")
firms["distance"] = (firms["interest_cover"] - 3).round(6)

# Sharp RD: local linear, uniform kernel, separate slopes.
# bank_visits is a consequence of the breach and is left out.
window = firms[firms["distance"].abs() <= 0.8]
rd = smf.ols("investment ~ breach * distance", data=window).fit(cov_type="HC1")
print(rd.summary())

try:
    checks = []
    for h in [0.4, 0.6, 1.0, 1.2, 1.6]:
        m = smf.ols("investment ~ breach * distance", data=firms[firms["distance"].abs() <= h]).fit(cov_type="HC1")
        checks.append([f"bandwidth {h}", m.params["breach"], m.bse["breach"], int(m.nobs)])

    for c in [2.0, 4.0, 4.5]:
        fake = firms.assign(d=firms["interest_cover"] - c, below=(firms["interest_cover"] < c).astype(int))
        m = smf.ols("investment ~ below * d", data=fake[fake["d"].abs() <= 0.8]).fit(cov_type="HC1")
        checks.append([f"placebo cutoff {c}", m.params["below"], m.bse["below"], int(m.nobs)])

    checks = pd.DataFrame(checks, columns=["check", "coef", "se", "n"])
    print("\nRobustness checks")
    print(checks.round(3).to_string(index=False))
    checks.to_csv("robustness.csv", index=False)
except Exception as e:
    print(f"Robustness checks skipped: {e}")

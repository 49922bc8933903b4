# Back-door path: coffee <- overtime -> sleep_debt -> systolic.
# Either overtime or sleep_debt closes it; sleep_debt is the more precise choice.
# canteen_spend is a collider (M-bias) and must be left out.

import pandas as pd
import statsmodels.formula.api as smf

staff = pd.read_csv("data.csv")

formulas = [
    ("Unadjusted", "systolic ~ coffee"),
    ("Sleep debt (preferred)", "systolic ~ coffee + sleep_debt"),
    ("Overtime", "systolic ~ coffee + overtime"),
    ("Both", "systolic ~ coffee + sleep_debt + overtime"),
    ("Everything (biased)", "systolic ~ coffee + sleep_debt + overtime + canteen_spend"),
]
fits = {name: smf.ols(f, data=staff).fit(cov_type="HC3") for name, f in formulas}

print(f"{'Adjustment':<26}{'coffee':>9}{'HC3 SE':>9}")
for name, m in fits.items():
    print(f"{name:<26}{m.params['coffee']:>9.3f}{m.bse['coffee']:>9.3f}")

best = fits["Sleep debt (preferred)"]
print(f"\nDaily coffee changes systolic pressure by {best.params['coffee']:+.2f} mmHg.")

"""
Fuzzy RD: effect of retirement on log food spending.

Being 65 or older instruments for being retired, in a kernel-weighted local
linear regression with separate slopes on each side.
"""
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

H = 3.5

df = pd.read_csv("data.csv").dropna(subset=["age", "log_food", "retired"])
df["x"] = df["age"] - 65
df["eligible"] = (df["x"] >= 0).astype(int)
df["x_above"] = df["x"] * df["eligible"]


def sample(h):
    s = df[df["x"].abs() < h].copy()
    s["w"] = 1 - s["x"].abs() / h
    return s


def fuzzy(s):
    return IV2SLS.from_formula("log_food ~ 1 + x + x_above + [retired ~ eligible]",
                               s, weights=s["w"]).fit(cov_type="robust")


s = sample(H)
print("Observations in the window:", len(s))

for label, outcome in [("First stage", "retired"), ("Reduced form", "log_food")]:
    m = smf.wls(f"{outcome} ~ eligible + x + x_above", s, weights=s["w"]).fit(cov_type="HC1")
    print(f"{label} jump: {m.params['eligible']:.4f} (SE {m.bse['eligible']:.4f})")

res = fuzzy(s)
late = res.params["retired"]
print(f"\nLATE of retirement on log food spending: {late:.4f}")
print(f"Robust SE: {res.std_errors['retired']:.4f}")
print(f"Implied change in spending: {100 * (np.exp(late) - 1):.1f}%")

table = []
for h in [2, 2.5, 3, 4, 5, 7]:
    try:
        r = fuzzy(sample(h))
        table.append((h, r.params["retired"], r.std_errors["retired"], r.nobs))
    except Exception as e:
        print(f"bandwidth {h} failed: {e}")
table = pd.DataFrame(table, columns=["bandwidth", "estimate", "se", "n"])
print("\nOther bandwidths:")
print(table.round(4).to_string(index=False))
table.to_csv("bandwidth_sensitivity.csv", index=False)

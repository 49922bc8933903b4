import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

df = pd.read_csv("data.csv")
df["x"] = df["cell_count"] - 350
df["below"] = (df["x"] < 0).astype(int)
df["below_x"] = df["below"] * df["x"]


def window(h):
    d = df[df["x"].abs() < h].copy()
    d["w"] = 1 - d["x"].abs() / h
    return d


def fuzzy_rd(d):
    return IV2SLS.from_formula("ill_days ~ 1 + x + below_x + [started ~ below]",
                               d, weights=d["w"]).fit(cov_type="robust")


d = window(90)
iv = fuzzy_rd(d)

for label, y in [("First stage", "started"), ("Reduced form", "ill_days"), ("Balance in age", "age")]:
    r = smf.wls(f"{y} ~ below + x + below_x", d, weights=d["w"]).fit(cov_type="HC1")
    print(f"{label}: jump = {r.params['below']:.3f}, SE = {r.bse['below']:.3f}")

ci = iv.conf_int().loc["started"]
print(f"\nFuzzy RD, n = {iv.nobs}")
print(f"LATE of starting therapy: {iv.params['started']:.3f} days "
      f"(robust SE {iv.std_errors['started']:.3f}; 95% CI {ci['lower']:.2f} to {ci['upper']:.2f})")

print("\nOther bandwidths:")
for h in (45, 60, 120, 180):
    try:
        alt = fuzzy_rd(window(h))
        print(f"  h = {h:3d}: {alt.params['started']:.3f} ({alt.std_errors['started']:.3f})")
    except Exception as e:
        print(f"  h = {h:3d}: failed ({e})")

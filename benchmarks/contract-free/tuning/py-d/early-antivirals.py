import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

# ---- 1. Data -------------------------------------------------------------
df = pd.read_csv("data.csv")
cutoff, h = 350, 90

df["dist"] = df["cell_count"] - cutoff
df["eligible"] = (df["dist"] < 0).astype(int)
df["eligible_dist"] = df["eligible"] * df["dist"]
df["w"] = np.maximum(0, 1 - df["dist"].abs() / h)
local = df[df["w"] > 0]
print(f"{len(local)} patients within {h} cells of the threshold\n")

# ---- 2. Jumps at the threshold -------------------------------------------
for label, outcome in [("First stage", "started"), ("Reduced form", "ill_days"), ("Balance (age)", "age")]:
    r = smf.wls(f"{outcome} ~ eligible + dist + eligible_dist", local, weights=local["w"]).fit(cov_type="HC1")
    print(f"{label:<15} jump = {r.params['eligible']:7.3f}   t = {r.tvalues['eligible']:6.2f}")

# ---- 3. Fuzzy RD by weighted 2SLS ----------------------------------------
iv = IV2SLS.from_formula(
    "ill_days ~ 1 + dist + eligible_dist + [started ~ eligible]", local, weights=local["w"]
).fit(cov_type="robust", debiased=True)

print(f"\nFuzzy RD effect of starting therapy: {iv.params['started']:.2f} days per year")
print("95% confidence interval: {:.2f} to {:.2f}".format(*iv.conf_int().loc["started"]))

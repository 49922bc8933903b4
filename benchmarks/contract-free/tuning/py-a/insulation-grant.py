import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

CUTOFF = 28
BANDWIDTH = 6

df = pd.read_csv("data.csv")
df["x"] = df["assessed_income"] - CUTOFF
df["eligible"] = (df["x"] < 0).astype(int)
df["x_eligible"] = df["x"] * df["eligible"]


def fuzzy_rd(h, outcome="heating"):
    sample = df[df["x"].abs() <= h]
    formula = f"{outcome} ~ 1 + x + x_eligible + [insulated ~ eligible]"
    return IV2SLS.from_formula(formula, sample).fit(cov_type="robust")


main = fuzzy_rd(BANDWIDTH)
local = df[df["x"].abs() <= BANDWIDTH]
take_up = smf.ols("insulated ~ eligible + x + x_eligible", local).fit(cov_type="HC1")
itt = smf.ols("heating ~ eligible + x + x_eligible", local).fit(cov_type="HC1")

print("=" * 56)
print("FUZZY REGRESSION DISCONTINUITY")
print("=" * 56)
print(f"Homes in the window:  {int(main.nobs)}")
print(f"Jump in take-up:      {take_up.params['eligible']:.3f} (SE {take_up.bse['eligible']:.3f})")
print(f"Jump in heating:      {itt.params['eligible']:.3f} (SE {itt.bse['eligible']:.3f})")
print(f"Effect of insulation: {main.params['insulated']:.3f} MWh (SE {main.std_errors['insulated']:.3f})")

print("\nSensitivity to the bandwidth")
for h in (3, 4, 5, 8, 10):
    try:
        r = fuzzy_rd(h)
        print(f"  h = {h:>2}: {r.params['insulated']:.3f} ({r.std_errors['insulated']:.3f}), n = {int(r.nobs)}")
    except Exception as err:
        print(f"  h = {h:>2}: failed ({err})")

try:
    binned = local.groupby(np.floor(local["x"] * 2))[["assessed_income", "insulated", "heating"]].mean()
    fig, axes = plt.subplots(1, 2, figsize=(10, 4))
    for ax, col in zip(axes, ["insulated", "heating"]):
        ax.scatter(binned["assessed_income"], binned[col])
        ax.axvline(CUTOFF, color="red", linestyle="--")
        ax.set(xlabel="Assessed income (thousands)", ylabel=col)
    fig.tight_layout()
    fig.savefig("rd_plot.png", dpi=100)
except Exception as err:
    print("Could not draw the plot:", err)

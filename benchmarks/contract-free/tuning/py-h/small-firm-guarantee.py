import matplotlib.pyplot as plt
import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

CUTOFF = 650
BANDWIDTH = 70

firms = pd.read_csv("data.csv")
firms["x"] = firms["credit_score"] - CUTOFF


def window(h, centre=0):
    w = firms[(firms["x"] - centre).abs() <= h].copy()
    w["x"] = w["x"] - centre
    w["above"] = (w["x"] >= 0).astype(int)
    w["x_above"] = w["x"] * w["above"]
    return w


def fuzzy_rd(h):
    # new_equipment is a mediator and stays out of the model
    return IV2SLS.from_formula(
        "sales_growth ~ 1 + x + x_above + [guarantee ~ above]", window(h)
    ).fit(cov_type="robust")


main = fuzzy_rd(BANDWIDTH)
print("=" * 56)
print(f"FUZZY REGRESSION DISCONTINUITY (h = {BANDWIDTH}, n = {main.nobs})")
print("=" * 56)
print(f"Effect of the guarantee: {main.params['guarantee']:.3f} pp")
print(f"Robust SE:               {main.std_errors['guarantee']:.3f}")

print("\nJumps at the threshold")
for y in ("guarantee", "sales_growth"):
    m = smf.ols(f"{y} ~ above + x + x_above", window(BANDWIDTH)).fit(cov_type="HC1")
    print(f"  {y:<13} {m.params['above']:.3f} ({m.bse['above']:.3f})")

print("\nOther bandwidths")
for h in (35, 50, 90, 110, 140):
    try:
        r = fuzzy_rd(h)
        print(f"  h = {h:<4} {r.params['guarantee']:.3f} ({r.std_errors['guarantee']:.3f})")
    except Exception as e:
        print(f"  h = {h:<4} failed: {e}")

print("\nPlacebo thresholds (reduced form)")
for shift in (-80, 80):
    m = smf.ols("sales_growth ~ above + x + x_above", window(BANDWIDTH, shift)).fit(cov_type="HC1")
    print(f"  at {CUTOFF + shift}: {m.params['above']:.3f} (p = {m.pvalues['above']:.2f})")

bins = firms.groupby(firms["x"] // 10)[["credit_score", "guarantee", "sales_growth"]].mean()
fig, axes = plt.subplots(1, 2, figsize=(10, 4))
for ax, y in zip(axes, ("guarantee", "sales_growth")):
    ax.scatter(bins["credit_score"], bins[y], s=14)
    ax.axvline(CUTOFF, color="red", ls="--")
    ax.set(xlabel="Credit score", ylabel=y)
fig.savefig("rd_plot.png")

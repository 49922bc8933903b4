#!/usr/bin/env python3
"""Donut regression discontinuity: compulsory audit and the cost of debt."""

import pandas as pd
import statsmodels.api as sm


def donut_rd(df, cutoff=10.0, h=2.0, hole=0.25):
    """Local linear fit with triangular weights and HC1 errors."""
    x = df["turnover"] - cutoff
    keep = (x.abs() > hole) & (x.abs() < h)
    x = x[keep]
    above = (x >= 0).astype(float)
    X = pd.DataFrame({"const": 1.0, "above": above, "x": x, "above_x": above * x})
    return sm.WLS(df.loc[keep, "debt_cost"], X, weights=1 - x.abs() / h).fit(cov_type="HC1")


def line(label, res):
    return f"  {label:<18}{res.params['above']:>9.2f}{res.bse['above']:>9.2f}{int(res.nobs):>7}"


df = pd.read_csv("data.csv")
assert (df["audited"] == (df["turnover"] >= 10)).all(), "design is not sharp"

main = donut_rd(df)
ci = main.conf_int().loc["above"]
print("MAIN RESULT")
print(f"  A compulsory audit changes the cost of debt by {main.params['above']:.2f} basis points")
print(f"  Robust SE = {main.bse['above']:.2f}, 95% CI [{ci[0]:.2f}, {ci[1]:.2f}], n = {int(main.nobs)}")

try:
    print(f"\nSENSITIVITY{'':9}{'coef':>9}{'se':>9}{'n':>7}")
    for h in (1.0, 1.5, 2.5, 3.0):
        print(line(f"bandwidth {h}", donut_rd(df, h=h)))
    for hole in (0.0, 0.1, 0.4, 0.5):
        print(line(f"donut {hole}", donut_rd(df, hole=hole)))

    print("\nPLACEBO CUTOFFS")
    for c in (7.0, 7.5, 12.5, 13.0):
        side = df[df["audited"] == int(c > 10)]
        print(line(f"cutoff {c}", donut_rd(side, cutoff=c, hole=0.0)))
except Exception as e:
    print(f"Robustness checks stopped early: {e}")

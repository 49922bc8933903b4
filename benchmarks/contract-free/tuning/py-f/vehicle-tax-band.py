import numpy as np
import pandas as pd
import statsmodels.api as sm

CUTOFF, BANDWIDTH, DONUT = 120, 17, 2

cars = pd.read_csv("data.csv")
cars["x"] = cars["test_emissions"] - CUTOFF


def donut_rd(h=BANDWIDTH, hole=DONUT):
    d = cars[(cars["x"].abs() < h) & (cars["x"].abs() > hole)]
    X = sm.add_constant(pd.DataFrame({"low_band": d["low_band"], "x": d["x"],
                                      "low_x": d["low_band"] * d["x"]}))
    r = sm.WLS(d["log_sales"], X, weights=1 - d["x"].abs() / h).fit(cov_type="HC1")
    return r.params["low_band"], r.bse["low_band"], int(r.nobs)


tau, se, n = donut_rd()
print("=" * 52)
print("DONUT REGRESSION DISCONTINUITY")
print("=" * 52)
print(f"Observations        : {n}")
print(f"Effect on log sales : {tau:.4f}")
print(f"Robust SE (HC1)     : {se:.4f}")
print(f"Implied change      : {100 * np.expm1(tau):.1f}%")

checks = []
for h in (10, 14, 20, 25):
    for hole in (2, 3, 4):
        checks.append((h, hole, *donut_rd(h, hole)))
checks = pd.DataFrame(checks, columns=["bandwidth", "donut", "estimate", "se", "n"])
print("\nSensitivity")
print(checks.round(4).to_string(index=False))
checks.to_csv("sensitivity.csv", index=False)

import logging

import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

log = logging.getLogger(__name__)
CUT = 50


def window(df, h):
    d = df[(df["placement"] - CUT).abs() < h].copy()
    d["run"] = d["placement"] - CUT
    d["assigned"] = (d["run"] < 0).astype(int)
    d["run_assigned"] = d["run"] * d["assigned"]
    d["kernel"] = 1 - d["run"].abs() / h
    return d


def fuzzy_rd(d):
    spec = "algebra ~ 1 + run + run_assigned + [remedial ~ assigned]"
    return IV2SLS.from_formula(spec, data=d, weights=d["kernel"]).fit(cov_type="robust")


def run():
    # confidence is measured after the outcome and stays out of the analysis
    df = pd.read_csv("data.csv", usecols=["algebra", "placement", "remedial"]).dropna()
    d = window(df, 14)
    print(f"{len(d)} students within 14 points of the cutoff\n")

    for label, outcome in [("First stage", "remedial"), ("Reduced form", "algebra")]:
        m = smf.wls(f"{outcome} ~ assigned + run + run_assigned", d, weights=d["kernel"]).fit(cov_type="HC1")
        print(f"{label:<13} jump = {m.params['assigned']:.4f}, se = {m.bse['assigned']:.4f}")

    res = fuzzy_rd(d)
    print(f"\nEffect of the remedial course for compliers: {res.params['remedial']:.4f} "
          f"(robust SE {res.std_errors['remedial']:.4f})")

    rows = []
    for h in (7, 10, 20, 28):
        r = fuzzy_rd(window(df, h))
        rows.append((h, r.params["remedial"], r.std_errors["remedial"], r.nobs))
    table = pd.DataFrame(rows, columns=["bandwidth", "estimate", "se", "n"])
    print("\nOther bandwidths")
    print(table.round(3).to_string(index=False))
    table.to_csv("bandwidth_checks.csv", index=False)


if __name__ == "__main__":
    try:
        run()
    except Exception:
        log.exception("Estimation failed")

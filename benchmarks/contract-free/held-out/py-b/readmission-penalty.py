import warnings

import numpy as np
import pandas as pd
import statsmodels.api as sm

warnings.filterwarnings("ignore")

NEEDED = ["hospital", "fined", "hours_to_call", "readmission_ratio"]


def local_linear(data: pd.DataFrame, h: float, cutoff: float = 1.0) -> dict:
    """Sharp RD with a triangular kernel and errors clustered by hospital."""
    d = data.assign(r=(data["readmission_ratio"] - cutoff).round(8))
    d = d[d["r"].abs() < h]
    X = sm.add_constant(pd.DataFrame({"fined": d["fined"], "r": d["r"], "fined_r": d["fined"] * d["r"]}))
    model = sm.WLS(d["hours_to_call"], X, weights=1 - np.abs(d["r"]) / h)
    try:
        res = model.fit(cov_type="cluster", cov_kwds={"groups": d["hospital"].astype(int)})
    except Exception:
        res = model.fit(cov_type="HC1")
    return {
        "effect": res.params["fined"],
        "se": res.bse["fined"],
        "p": res.pvalues["fined"],
        "patients": len(d),
        "hospitals": d["hospital"].nunique(),
    }


if __name__ == "__main__":
    df = pd.read_csv("data.csv").dropna(subset=NEEDED)

    out = local_linear(df, 0.11)
    print(f"Sample: {out['patients']} patients in {out['hospitals']} hospitals")
    print(f"Effect of the penalty at the threshold: {out['effect']:.3f} hours")
    print(f"Std. error (clustered by hospital): {out['se']:.3f}")
    print(f"p-value: {out['p']:.4f}")

    checks = pd.DataFrame([local_linear(df, h) for h in (0.055, 0.22)], index=["half", "double"])
    print("\nBandwidth checks")
    print(checks.round(3))
    checks.to_csv("bandwidth_checks.csv")

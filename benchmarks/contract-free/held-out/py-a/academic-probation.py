import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def local_linear(frame, outcome, cutoff=2.0, h=0.45):
    d = frame.dropna(subset=[outcome, "grade_average"]).copy()
    d["r"] = d["grade_average"] - cutoff
    d["below"] = (d["r"] < 0).astype(int)
    d["k"] = 1 - d["r"].abs() / h
    d = d[d["k"] > 1e-9]
    return smf.wls(f"{outcome} ~ below * r", data=d, weights=d["k"]).fit(cov_type="HC1")


def run():
    df = pd.read_csv("data.csv")
    print("Missing values:\n", df.isna().sum(), sep="")

    res = local_linear(df, "credits_taken")
    print("\n" + "=" * 50)
    print("SHARP RD: PROBATION AND NEXT-YEAR CREDITS")
    print("=" * 50)
    print(f"Estimate   : {res.params['below']:.4f}")
    print(f"Std. error : {res.bse['below']:.4f}")
    print(f"p-value    : {res.pvalues['below']:.4g}")
    print(f"N          : {int(res.nobs)}")

    print("\nBandwidth sensitivity")
    for h in [0.2, 0.3, 0.6, 0.75, 0.9]:
        m = local_linear(df, "credits_taken", h=h)
        print(f"  h = {h:.2f}: {m.params['below']:7.3f} ({m.bse['below']:.3f})")

    print("\nPlacebo cutoffs")
    for c in [1.5, 2.5, 3.0]:
        m = local_linear(df, "credits_taken", cutoff=c)
        print(f"  c = {c:.1f}: {m.params['below']:7.3f} (p = {m.pvalues['below']:.3f})")

    bal = local_linear(df, "school_rank")
    print(f"\nBalance in school rank: {bal.params['below']:.3f} (p = {bal.pvalues['below']:.3f})")

    bins = df.groupby(np.floor(df["grade_average"] * 10))[["grade_average", "credits_taken"]].mean()
    plt.scatter(bins["grade_average"], bins["credits_taken"])
    plt.axvline(2, color="red", linestyle="--")
    plt.xlabel("First-year grade average")
    plt.ylabel("Credits taken next year")
    plt.savefig("rd_plot.png", dpi=120)


try:
    run()
except Exception as exc:
    print(f"Error: {exc}")
    sys.exit(1)

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def local_linear(data, cutoff, h):
    """Sharp RD with a triangular kernel; the treated side is below the cutoff."""
    d = data.assign(r=data["weight_grams"] - cutoff)
    d = d[d["r"].abs() < h].copy()
    d["below"] = (d["r"] < 0).astype(int)
    return smf.wls("development ~ below * r", data=d, weights=1 - d["r"].abs() / h).fit(cov_type="HC1")


def main():
    df = pd.read_csv("data.csv")
    assert ((df["weight_grams"] < 1500) == (df["extra_care"] == 1)).all()

    m = local_linear(df, 1500, 160)
    lo, hi = m.conf_int().loc["below"]
    print("MAIN RESULT")
    print(f"  Effect of extra care at 1500 g: {m.params['below']:.3f} points")
    print(f"  Robust SE: {m.bse['below']:.3f}")
    print(f"  95% CI: {lo:.3f} to {hi:.3f}   (n = {int(m.nobs)})")

    print("\nBandwidth sensitivity")
    for h in (80, 100, 120, 140, 200, 240, 320):
        r = local_linear(df, 1500, h)
        print(f"  h = {h:3d}: {r.params['below']:7.3f} ({r.bse['below']:.3f})")

    print("\nPlacebo cutoffs")
    for c in (1250, 1330, 1670, 1750):
        r = local_linear(df, c, 160)
        print(f"  c = {c}: {r.params['below']:7.3f} ({r.bse['below']:.3f})")

    try:
        import matplotlib.pyplot as plt

        near = df[df["weight_grams"].between(1180, 1819)]
        means = near.groupby(np.floor(near["weight_grams"] / 20) * 20 + 10)["development"].mean()
        plt.scatter(means.index, means.values)
        plt.axvline(1500, ls="--", c="k")
        plt.xlabel("Birth weight (g)")
        plt.ylabel("Development at two")
        plt.savefig("rd_plot.png")
    except Exception as e:
        print("Plot skipped:", e)


if __name__ == "__main__":
    main()

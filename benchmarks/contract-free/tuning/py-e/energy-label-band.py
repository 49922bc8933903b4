import numpy as np
import pandas as pd
import statsmodels.api as sm
import matplotlib.pyplot as plt

CUTOFF = 120
BANDWIDTH = 25


def local_linear(data, h):
    d = data[(data["energy_use"] - CUTOFF).abs() <= h]
    x = d["energy_use"] - CUTOFF
    side = (x >= 0).astype(int)
    X = sm.add_constant(pd.DataFrame({"treat": side, "x": x, "treat_x": side * x}))
    return sm.OLS(d["log_rent"], X).fit(cov_type="HC1")


def main():
    df = pd.read_csv("data.csv").dropna()
    res = local_linear(df, BANDWIDTH)
    tau, se = res.params["treat"], res.bse["treat"]

    print("=== Sharp regression discontinuity ===")
    print(f"Flats within {BANDWIDTH} kWh/m2 of the threshold: {int(res.nobs)}")
    print(f"Effect of green label on log rent: {tau:.4f}")
    print(f"Robust SE: {se:.4f}")
    print(f"p-value: {res.pvalues['treat']:.4g}")
    print(f"That is about {100 * np.expm1(tau):.1f}% of the rent.")

    print("\n=== Bandwidth sensitivity ===")
    for h in (10, 15, 20, 30, 40):
        r = local_linear(df, h)
        print(f"h = {h:2d}: {r.params['treat']: .4f} ({r.bse['treat']:.4f}), n = {int(r.nobs)}")

    near = df[(df["energy_use"] - CUTOFF).abs() <= BANDWIDTH]
    binned = near.groupby(np.floor(near["energy_use"] / 2.5)).mean()
    plt.scatter(binned["energy_use"], binned["log_rent"])
    plt.axvline(CUTOFF, color="grey", ls="--")
    plt.xlabel("Modelled energy use (kWh/m2)")
    plt.ylabel("Log rent")
    plt.savefig("rd_plot.png", dpi=120)


if __name__ == "__main__":
    try:
        main()
    except Exception as e:
        print(f"Analysis failed: {e}")

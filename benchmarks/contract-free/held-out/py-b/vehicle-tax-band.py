import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
df["x"] = df["test_emissions"] - 120
df["dist"] = df["x"].abs().round(6)


def donut_rd(bandwidth=17, hole=2):
    d = df[(df["dist"] > hole) & (df["dist"] < bandwidth)]
    w = 1 - d["dist"] / bandwidth
    return smf.wls("log_sales ~ low_band * x", data=d, weights=w).fit(cov_type="HC1")


main = donut_rd()
print("=" * 60)
print("DONUT REGRESSION DISCONTINUITY")
print("=" * 60)
print(main.summary().tables[1])
print(f"N = {int(main.nobs)}")
print(f"Effect of the lower band on log sales: {main.params['low_band']:.4f}")
print(f"Robust SE (HC1): {main.bse['low_band']:.4f}")
print(f"That is about {100 * np.expm1(main.params['low_band']):.1f}% in sales")

print("\nSensitivity")
rows = []
for h in (10, 14, 20, 25):
    for hole in (2, 3, 4):
        m = donut_rd(h, hole)
        rows.append((h, hole, int(m.nobs), m.params["low_band"], m.bse["low_band"]))
print(pd.DataFrame(rows, columns=["bandwidth", "donut", "n", "coef", "se"]).round(4).to_string(index=False))

try:
    import matplotlib.pyplot as plt

    near = df[df["dist"] < 17]
    bins = near.groupby(np.floor(near["x"]))["log_sales"].agg(["mean", "size"])
    fig, (a, b) = plt.subplots(1, 2, figsize=(10, 4))
    a.scatter(bins.index + 120.5, bins["mean"])
    a.set_ylabel("Mean log sales")
    b.bar(bins.index + 120.5, bins["size"])
    b.set_ylabel("Models")
    for ax in (a, b):
        ax.axvspan(118, 122, color="red", alpha=0.15)
        ax.set_xlabel("g/km")
    fig.savefig("donut_rd.png")
except Exception:
    print("Plot skipped")

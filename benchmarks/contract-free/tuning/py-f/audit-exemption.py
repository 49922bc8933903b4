import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

try:
    df = pd.read_csv("data.csv")
    df["dist"] = (df["turnover"] - 10).round(6)

    # drop the firms that can steer, then apply triangular weights
    s = df[(df["dist"].abs() > 0.25) & (df["dist"].abs() < 2)].copy()
    s["w"] = 1 - s["dist"].abs() / 2

    fit = smf.wls("debt_cost ~ audited + dist + audited:dist", data=s, weights=s["w"]).fit(cov_type="HC3")
    print(fit.summary().tables[1])

    fig, ax = plt.subplots()
    bins = s.groupby(pd.cut(s["dist"], np.arange(-2, 2.01, 0.125)), observed=True)[["dist", "debt_cost"]].mean()
    ax.scatter(bins["dist"] + 10, bins["debt_cost"], s=18)
    for audited, grid in [(0, np.linspace(-2, 0)), (1, np.linspace(0, 2))]:
        ax.plot(grid + 10, fit.predict(pd.DataFrame({"audited": audited, "dist": grid})), color="C3")
    ax.axvspan(9.75, 10.25, alpha=0.15, color="grey")
    ax.set(xlabel="Turnover (millions)", ylabel="Cost of debt (bp)")
    fig.savefig("rd_plot.png")
except Exception as e:
    print("Error:", e)

import numpy as np
import pandas as pd
import statsmodels.api as sm
import matplotlib.pyplot as plt

df = pd.read_csv("data.csv")
cutoff, bw = 1000, 220

df["dist"] = df["census_size"] - cutoff
local = df[df["dist"].abs() <= bw].copy()
local["kernel"] = 1 - local["dist"].abs() / bw
local["road_x_dist"] = local["paved_road"] * local["dist"]

X = sm.add_constant(local[["paved_road", "dist", "road_x_dist"]])
fit = sm.WLS(local["off_farm_days"], X, weights=local["kernel"]).fit(cov_type="HC1")

print(f"{len(local)} adults in {local['village'].nunique()} villages within the bandwidth")
print(f"RD estimate: {fit.params['paved_road']:.2f} days per year")
print(f"Robust standard error: {fit.bse['paved_road']:.2f}")
print(f"p-value: {fit.pvalues['paved_road']:.4f}")

try:
    bins = local.groupby(np.floor(local["dist"] / 20))[["census_size", "off_farm_days"]].mean()
    fig, ax = plt.subplots(figsize=(7, 4))
    ax.scatter(bins["census_size"], bins["off_farm_days"], color="black", s=18)
    local["fitted"] = fit.fittedvalues
    for _, side in local.sort_values("dist").groupby("paved_road"):
        ax.plot(side["census_size"], side["fitted"])
    ax.axvline(cutoff, ls=":", color="grey")
    ax.set(xlabel="Census population", ylabel="Off-farm days")
    fig.savefig("rd_plot.png")
    print("Plot saved to rd_plot.png")
except Exception as e:
    print(f"Plot failed: {e}")

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from rdrobust import rdrobust

CUTOFF = 120
DONUT = 2
BANDWIDTH = 17

cars = pd.read_csv("data.csv")

# Remove models that could have been tuned across the line
cars = cars[(cars["test_emissions"] - CUTOFF).abs() > DONUT]

rd = rdrobust(
    y=cars["log_sales"],
    x=cars["test_emissions"],
    c=CUTOFF,
    h=BANDWIDTH,
    p=1,
    kernel="triangular",
    vce="hc1",
)

# Conventional estimate: no bias correction
effect = rd.coef.loc["Conventional"].iloc[0]
se = rd.se.loc["Conventional"].iloc[0]

print(f"Observations used: {rd.N_h[0]} below, {rd.N_h[1]} above")
print(f"Effect of the lower tax band on log sales: {effect:.4f} (robust SE {se:.4f})")
print(f"That is a change in sales of about {100 * (np.exp(effect) - 1):.1f}%")

try:
    near = cars[(cars["test_emissions"] - CUTOFF).abs() <= BANDWIDTH]
    bins = near.groupby(np.floor(near["test_emissions"]) + 0.5)["log_sales"].mean()
    plt.scatter(bins.index, bins.values)
    plt.axvline(CUTOFF, color="red", linestyle="--")
    plt.xlabel("Test emissions (g/km)")
    plt.ylabel("Log sales")
    plt.savefig("rd_plot.png")
except Exception as err:
    print("Could not draw the plot:", err)

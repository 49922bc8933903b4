import pandas as pd
import matplotlib.pyplot as plt
from linearmodels.panel import PanelOLS

df = pd.read_csv("data.csv")
panel = df.set_index(["town", "year"])

# Population-weighted two-way fixed effects, clustered by town
did = PanelOLS.from_formula(
    "retail_jobs ~ open_sundays + EntityEffects + TimeEffects",
    data=panel,
    weights=panel["residents"],
).fit(cov_type="clustered", cluster_entity=True)
print(did)

# Visual check of parallel trends
df["jobs"] = df["retail_jobs"] * df["residents"]
totals = df.groupby(["year", "resort"])[["jobs", "residents"]].sum()
trend = (totals["jobs"] / totals["residents"]).unstack()
ax = trend.rename(columns={0: "Other towns", 1: "Resorts"}).plot(marker="o")
ax.axvline(2009.5, ls=":", c="k")
ax.set_ylabel("Retail jobs per 1,000 residents")
plt.tight_layout()
plt.savefig("trends.png")

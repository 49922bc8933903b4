import sys

import matplotlib.pyplot as plt
import pandas as pd
import statsmodels.formula.api as smf

try:
    df = pd.read_csv("data.csv")
except Exception as e:
    sys.exit(f"Could not read data.csv: {e}")

print("Missing values per column:")
print(df.isna().sum().to_string())

df = df.dropna(subset=["maths", "lockers", "parent_rating", "school", "exam_year"])

did = smf.ols("maths ~ lockers + parent_rating + C(school) + C(exam_year)", data=df).fit(
    cov_type="cluster", cov_kwds={"groups": df["school"]}
)

low, high = did.conf_int().loc["lockers"]
print(f"\nSchool-years used: {len(df)}")
print(f"DiD estimate: {did.params['lockers']:.3f} points (95% CI {low:.3f} to {high:.3f})")

# Pre-trend check: differential linear trend before 2017
pre = df[df["exam_year"] < 2017].assign(trend=lambda d: d["federated"] * (d["exam_year"] - 2016))
pt = smf.ols("maths ~ trend + C(school) + C(exam_year)", data=pre).fit(
    cov_type="cluster", cov_kwds={"groups": pre["school"]}
)
print(f"Pre-period trend difference: {pt.params['trend']:.3f} a year (p = {pt.pvalues['trend']:.2f})")

ax = df.pivot_table(index="exam_year", columns="federated", values="maths").plot(marker="o")
ax.axvline(2016.5, color="k", linestyle=":")
ax.set_ylabel("Mean maths score")
plt.tight_layout()
plt.savefig("trends.png")
plt.show()

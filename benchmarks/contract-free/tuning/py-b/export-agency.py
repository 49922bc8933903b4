import numpy as np
import pandas as pd

# Callaway & Sant'Anna style estimator with outcome-regression adjustment,
# never-treated firms as the comparison group.

df = pd.read_csv("data.csv")
wide = df.pivot(index="firm", columns="year", values="log_exports")
firms = df.groupby("firm")[["intake_year", "research"]].first().join(wide)
last_year = int(df["year"].max())


def group_time_effects(f):
    never = f[f["intake_year"] == 0]
    rows = []
    for g in (2017, 2019):
        cohort = f[f["intake_year"] == g]
        for t in range(g, last_year + 1):
            slope, intercept = np.polyfit(never["research"], never[t] - never[g - 1], 1)
            gap = (cohort[t] - cohort[g - 1]) - (intercept + slope * cohort["research"])
            rows.append({"cohort": g, "year": t, "att": gap.mean(), "firms": len(cohort)})
    return pd.DataFrame(rows)


def overall(cells):
    return np.average(cells["att"], weights=cells["firms"])


cells = group_time_effects(firms)
att = overall(cells)

# Resample whole firms
rng = np.random.default_rng(2024)
draws = [overall(group_time_effects(firms.iloc[rng.integers(0, len(firms), len(firms))].reset_index()))
         for _ in range(200)]
se = np.std(draws, ddof=1)

print(cells.round(4).to_string(index=False))
print(f"\nOverall ATT: {att:.4f} log points (bootstrap SE = {se:.4f})")
print(f"95% CI: [{att - 1.96 * se:.4f}, {att + 1.96 * se:.4f}]")
print(f"That is roughly {100 * np.expm1(att):.1f}% in export value.")
cells.to_csv("att_gt.csv", index=False)

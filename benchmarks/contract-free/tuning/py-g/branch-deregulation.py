"""
Staggered adoption with heterogeneous effects.

Group-time ATTs in the manner of Callaway and Sant'Anna, against never-treated
regions, averaged with weights equal to the number of treated rows.
"""
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

N_BOOT = 299
rng = np.random.default_rng(2024)

df = pd.read_csv("data.csv").dropna(subset=["region", "year", "log_loans", "open_market", "repeal_year"])
wide = df.pivot(index="region", columns="year", values="log_loans")
cohort = df.groupby("region")["repeal_year"].first().loc[wide.index].to_numpy()
years = list(wide.columns)
Y = wide.to_numpy()


def group_time(Y, cohort):
    cells = []
    for g in np.unique(cohort[cohort > 0]):
        base = years.index(g - 1)
        for j in range(base + 1, len(years)):
            change = Y[:, j] - Y[:, base]
            att = np.nanmean(change[cohort == g]) - np.nanmean(change[cohort == 0])
            cells.append((int(g), years[j], att, np.isfinite(Y[cohort == g, j]).sum()))
    return pd.DataFrame(cells, columns=["cohort", "year", "att", "rows"])


def overall(cells):
    return np.average(cells["att"], weights=cells["rows"])


cells = group_time(Y, cohort)
att = overall(cells)

# Resample whole regions
draws = []
for _ in range(N_BOOT):
    pick = rng.integers(0, len(Y), len(Y))
    draws.append(overall(group_time(Y[pick], cohort[pick])))
se = np.std(draws, ddof=1)

print(cells.round(4).to_string(index=False))
print(f"\nOverall ATT = {att:.4f}  (cluster bootstrap SE = {se:.4f})")
cells.to_csv("att_gt.csv", index=False)

try:
    twfe = smf.ols("log_loans ~ open_market + C(region) + C(year)", df).fit(
        cov_type="cluster", cov_kwds={"groups": df["region"]}
    )
    print(f"Static TWFE, for reference only (biased here): {twfe.params['open_market']:.4f}")
except Exception as exc:
    print("TWFE comparison skipped:", exc)

"""Staggered adoption: group-time effects in the manner of Callaway and Sant'Anna."""
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

N_BOOT = 200
rng = np.random.default_rng(1986)

df = pd.read_csv("data.csv")
df = df.dropna(subset=["region", "year", "log_loans", "open_market", "repeal_year"])

wide = df.pivot(index="region", columns="year", values="log_loans")
cohort = df.groupby("region")["repeal_year"].first().reindex(wide.index).to_numpy()
years = list(wide.columns)
Y = wide.to_numpy()


def group_time(Y, cohort):
    """ATT(g, t) against the never-treated, from the year before each repeal."""
    cells = []
    for g in np.unique(cohort[cohort > 0]):
        base = years.index(g - 1)
        for j, t in enumerate(years):
            if t < g:
                continue
            change = Y[:, j] - Y[:, base]
            att = np.nanmean(change[cohort == g]) - np.nanmean(change[cohort == 0])
            cells.append((g, t, att, np.isfinite(Y[cohort == g, j]).sum()))
    return pd.DataFrame(cells, columns=["cohort", "year", "att", "n"])


def overall(cells):
    return np.average(cells["att"], weights=cells["n"])


cells = group_time(Y, cohort)
att = overall(cells)

draws = []
for _ in range(N_BOOT):
    i = rng.integers(0, len(Y), len(Y))
    draws.append(overall(group_time(Y[i], cohort[i])))
se = np.std(draws, ddof=1)

print(cells.round(4).to_string(index=False))
cells.to_csv("att_gt.csv", index=False)

print(f"\nOverall ATT: {att:.4f}")
print(f"SE (bootstrap over regions): {se:.4f}")
print(f"95% CI: [{att - 1.96 * se:.4f}, {att + 1.96 * se:.4f}]")

try:
    twfe = smf.ols("log_loans ~ open_market + C(region) + C(year)", data=df).fit(
        cov_type="cluster", cov_kwds={"groups": df["region"]})
    print(f"\nStatic TWFE, biased when effects vary: {twfe.params['open_market']:.4f} "
          f"({twfe.bse['open_market']:.4f})")
except Exception as exc:
    print("TWFE comparison skipped:", exc)

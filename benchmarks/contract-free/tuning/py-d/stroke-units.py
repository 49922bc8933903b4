"""
Effect of opening a stroke unit on 30-day mortality.

Callaway & Sant'Anna group-time ATTs with not-yet-treated controls,
aggregated over treated hospital-years. scan_rate is a mediator and is left out.
"""
import sys

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

N_BOOT = 499


def group_time_effects(Y, cohort, years):
    rows = []
    for g in np.unique(cohort[cohort > 0]):
        base = years.index(g - 1)
        treated = cohort == g
        for j, t in enumerate(years):
            if t < g:
                continue
            control = (cohort == 0) | (cohort > t)
            change = Y[:, j] - Y[:, base]
            rows.append((g, t, change[treated].mean() - change[control].mean(), treated.sum()))
    return pd.DataFrame(rows, columns=["cohort", "year", "att", "n"])


def overall(cells):
    return np.average(cells["att"], weights=cells["n"])


def main():
    df = pd.read_csv("data.csv")
    wide = df.pivot(index="hospital", columns="year", values="mortality")
    cohort = df.groupby("hospital")["opening_year"].first().loc[wide.index].to_numpy()
    Y, years = wide.to_numpy(), list(wide.columns)

    cells = group_time_effects(Y, cohort, years)
    att = overall(cells)

    # Resample whole hospitals
    rng = np.random.default_rng(42)
    draws = []
    for _ in range(N_BOOT):
        idx = rng.integers(0, len(Y), len(Y))
        draws.append(overall(group_time_effects(Y[idx], cohort[idx], years)))
    se = np.std(draws, ddof=1)

    print("Group-time effects")
    print(cells.round(3).to_string(index=False))
    print()
    print(f"Overall ATT: {att:.3f} percentage points")
    print(f"Cluster-bootstrap SE: {se:.3f}")
    print(f"95% CI: [{att - 1.96 * se:.3f}, {att + 1.96 * se:.3f}]")

    twfe = smf.ols("mortality ~ has_unit + C(hospital) + C(year)", df).fit(
        cov_type="cluster", cov_kwds={"groups": df["hospital"]}
    )
    print(f"\nFor comparison, TWFE (biased under dynamic effects): "
          f"{twfe.params['has_unit']:.3f} ({twfe.bse['has_unit']:.3f})")
    cells.to_csv("group_time_att.csv", index=False)


if __name__ == "__main__":
    try:
        main()
    except Exception as exc:
        print(f"Analysis failed: {exc}")
        sys.exit(1)

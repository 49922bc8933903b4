"""Callaway & Sant'Anna group-time effects, with not-yet-treated controls."""
import traceback

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def group_time(wide, cohort):
    rows = []
    for g in np.unique(cohort[cohort > 0]):
        treated = cohort == g
        for t in wide.columns[wide.columns >= g]:
            change = (wide[t] - wide[g - 1]).to_numpy()
            control = (cohort == 0) | (cohort > t)
            rows.append((g, t, change[treated].mean() - change[control].mean(), treated.sum()))
    return pd.DataFrame(rows, columns=["cohort", "year", "att", "n"])


def overall(cells):
    return np.average(cells["att"], weights=cells["n"])


def main():
    df = pd.read_csv("data.csv")
    # scan_rate is a mediator, so it is left out
    wide = df.pivot(index="hospital", columns="year", values="mortality")
    cohort = df.groupby("hospital")["opening_year"].first().loc[wide.index].to_numpy()

    cells = group_time(wide, cohort)
    att = overall(cells)
    print(cells.round(3).to_string(index=False))
    cells.to_csv("att_gt.csv", index=False)

    rng = np.random.default_rng(2024)
    draws = []
    for _ in range(299):
        idx = rng.integers(0, len(wide), len(wide))
        draws.append(overall(group_time(wide.iloc[idx], cohort[idx])))
    se = np.std(draws, ddof=1)

    print(f"\nOverall ATT: {att:.3f} percentage points (hospital bootstrap SE {se:.3f})")
    print(f"95% CI: [{att - 1.96 * se:.3f}, {att + 1.96 * se:.3f}]")

    twfe = smf.ols("mortality ~ has_unit + C(hospital) + C(year)", df).fit(
        cov_type="cluster", cov_kwds={"groups": df["hospital"]})
    print(f"\nFor comparison, static TWFE: {twfe.params['has_unit']:.3f} ({twfe.bse['has_unit']:.3f})")


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc()

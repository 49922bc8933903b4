"""Callaway and Sant'Anna ATT with outcome regression on frontier pressure."""
import traceback

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

N_BOOT = 60
rng = np.random.default_rng(2024)


def group_time_effects(wide):
    never = wide[wide["title_year"] == 0]
    cells = []
    for g in (2014, 2016):
        cohort = wide[wide["title_year"] == g]
        for t in range(g, 2018):
            trend = LinearRegression().fit(
                never[["frontier"]].to_numpy(), (never[t] - never[g - 1]).to_numpy()
            )
            gap = cohort[t] - cohort[g - 1] - trend.predict(cohort[["frontier"]].to_numpy())
            cells.append({"cohort": g, "year": t, "n": len(cohort), "att": gap.mean()})
    return pd.DataFrame(cells)


def overall(cells):
    return np.average(cells["att"], weights=cells["n"])


try:
    df = pd.read_csv("data.csv")
    wide = df.pivot(index="community", columns="year", values="cleared")
    wide = wide.join(df.groupby("community")[["frontier", "title_year"]].first())

    cells = group_time_effects(wide)
    att = overall(cells)
    print("Group-time effects")
    print(cells.round(3).to_string(index=False))
    cells.to_csv("group_time_effects.csv", index=False)

    # Resample whole communities
    draws = []
    for _ in range(N_BOOT):
        pick = rng.integers(0, len(wide), len(wide))
        draws.append(overall(group_time_effects(wide.iloc[pick].reset_index(drop=True))))
    se = np.std(draws, ddof=1)

    print(f"\nOverall ATT: {att:.3f} hectares per year")
    print(f"Cluster bootstrap SE: {se:.3f}")
    print(f"95% CI: {att - 1.96 * se:.3f} to {att + 1.96 * se:.3f}")
except Exception:
    traceback.print_exc()

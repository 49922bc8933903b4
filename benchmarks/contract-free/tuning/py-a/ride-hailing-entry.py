"""Callaway and Sant'Anna style DiD with never-treated cities as controls."""
import numpy as np
import pandas as pd

N_BOOT = 499
rng = np.random.default_rng(2024)

df = pd.read_csv("data.csv")
prices = df.pivot(index="city", columns="year", values="log_licence")
launch = df.groupby("city")["launch_year"].first().loc[prices.index].to_numpy()
years = list(prices.columns)
Y = prices.to_numpy()


def group_time_effects(Y, launch):
    cells = []
    never = launch == 0
    for g in np.unique(launch[~never]):
        cohort = launch == g
        base = years.index(g - 1)
        for j, t in enumerate(years):
            if t >= g:
                change = Y[:, j] - Y[:, base]
                cells.append((g, t, change[cohort].mean() - change[never].mean(), cohort.sum()))
    return pd.DataFrame(cells, columns=["cohort", "year", "att", "n"])


def aggregate(cells):
    return np.average(cells["att"], weights=cells["n"])


cells = group_time_effects(Y, launch)
att = aggregate(cells)

# Resample whole cities
draws = []
for _ in range(N_BOOT):
    pick = rng.integers(0, len(Y), len(Y))
    draws.append(aggregate(group_time_effects(Y[pick], launch[pick])))
se = np.std(draws, ddof=1)

print("Group-time effects:")
print(cells.round(4).to_string(index=False))
cells.to_csv("group_time_effects.csv", index=False)

print(f"\nOverall ATT: {att:.4f}")
print(f"Bootstrap SE (clustered by city): {se:.4f}")
print(f"95% CI: ({att - 1.96 * se:.4f}, {att + 1.96 * se:.4f})")
print(f"That is a change of about {100 * np.expm1(att):.1f}% in the price of a licence.")

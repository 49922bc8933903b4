# Callaway & Sant'Anna style group-time ATTs with outcome regression on `frontier`,
# never-treated communities as the comparison group.
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

N_BOOT = 199
rng = np.random.default_rng(2024)

df = pd.read_csv("data.csv")
wide = df.pivot(index="community", columns="year", values="cleared")
info = df.groupby("community")[["frontier", "title_year"]].first().loc[wide.index]

years = list(wide.columns)
Y = wide.to_numpy()
F = info[["frontier"]].to_numpy()
G = info["title_year"].to_numpy()


def group_time_atts(Y, F, G):
    never = G == 0
    cells = []
    for g in np.unique(G[G > 0]):
        cohort = G == g
        base = years.index(g - 1)
        for j, t in enumerate(years):
            if t < g:
                continue
            change = Y[:, j] - Y[:, base]
            reg = LinearRegression().fit(F[never], change[never])
            att = np.mean(change[cohort] - reg.predict(F[cohort]))
            cells.append((g, t, att, cohort.sum()))
    return pd.DataFrame(cells, columns=["cohort", "year", "att", "n"])


def aggregate(cells):
    return np.average(cells["att"], weights=cells["n"])


cells = group_time_atts(Y, F, G)
overall = aggregate(cells)

# resample whole communities
draws = []
for _ in range(N_BOOT):
    i = rng.integers(0, len(G), len(G))
    try:
        draws.append(aggregate(group_time_atts(Y[i], F[i], G[i])))
    except Exception:
        continue
se = np.std(draws, ddof=1)

print("Group-time effects")
print(cells.round(3).to_string(index=False))
print()
print(f"Overall ATT: {overall:.3f} hectares per year (cluster bootstrap SE {se:.3f}, {len(draws)} draws)")
print(f"95% CI: ({overall - 1.96 * se:.3f}, {overall + 1.96 * se:.3f})")
cells.to_csv("att_gt.csv", index=False)

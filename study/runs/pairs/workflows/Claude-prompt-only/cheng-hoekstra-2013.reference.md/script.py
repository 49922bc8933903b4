import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(
    subset=["l_homicide", "law_in_force", "sid", "year"]
)
wide = df.pivot(index="sid", columns="year", values="l_homicide").sort_index(axis=1)
years = wide.columns.to_numpy()
first = df[df["law_in_force"] == 1].groupby("sid")["year"].min()
g = first.reindex(wide.index).astype(float).fillna(np.inf).to_numpy()

# A state treated from the start has no base period
keep = g > years[0]
Y, g = wide.to_numpy(float)[keep], g[keep]
n = len(g)
never = np.isinf(g)

atts, infl, member = [], [], []
for cohort in np.unique(g[~never]):
    own = g == cohort
    start = int(np.searchsorted(years, cohort))
    for j in range(start, len(years)):
        dy = Y[:, j] - Y[:, start - 1]
        m1, m0 = dy[own].mean(), dy[never].mean()
        atts.append(m1 - m0)
        infl.append(own * (dy - m1) / own.mean() - never * (dy - m0) / never.mean())
        member.append(own.astype(float))

atts = np.array(atts)
infl, member = np.column_stack(infl), np.column_stack(member)
share = member.mean(axis=0)
w = share / share.sum()
att = w @ atts

psi = infl @ w + (member - share) @ (atts - att) / share.sum()
se = np.sqrt(np.sum(psi ** 2)) / n

with open("result.json", "w") as f:
    json.dump({"estimate": float(att), "se": float(se)}, f)

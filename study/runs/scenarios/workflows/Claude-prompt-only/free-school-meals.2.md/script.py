import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["school", "school_year", "attendance", "first_year"])
wide = df.pivot_table(index="school", columns="school_year", values="attendance").sort_index(axis=1)
first = df.groupby("school")["first_year"].first().reindex(wide.index).to_numpy()
years = wide.columns.to_numpy()
Y = wide.to_numpy(float)
never = first == 0
cohorts = [g for g in np.unique(first[~never]) if years.min() < g <= years.max()]
treated = np.isin(first, cohorts)
n1 = treated.sum()

infl = np.zeros(len(Y))
cohort_effect = np.zeros(len(Y))
for g in cohorts:
    members = first == g
    base = np.flatnonzero(years < g)[-1]
    post = np.flatnonzero(years >= g)
    w = members.sum() / n1 / len(post)
    for t in post:
        change = Y[:, t] - Y[:, base]
        a, b = members & ~np.isnan(change), never & ~np.isnan(change)
        ma, mb = change[a].mean(), change[b].mean()
        cohort_effect[members] += (ma - mb) / len(post)
        infl[a] += w * (change[a] - ma) / a.sum()
        infl[b] -= w * (change[b] - mb) / b.sum()

est = cohort_effect[treated].mean()
infl[treated] += (cohort_effect[treated] - est) / n1

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.sqrt(infl @ infl))}, f)

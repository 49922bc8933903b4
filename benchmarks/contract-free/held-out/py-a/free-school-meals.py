import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")
Y = df.pivot(index="school", columns="school_year", values="attendance")
start = df.groupby("school")["first_year"].first()

never = start == 0
n_treated = (~never).sum()

effects = pd.Series(np.nan, index=Y.index)
control_part = pd.Series(0.0, index=Y.index[never])

for g in sorted(start[~never].unique()):
    # Mean change over the treated years, relative to the year before the start
    change = Y.loc[:, g:].mean(axis=1) - Y[g - 1]
    members = start == g
    baseline = change[never].mean()
    effects[members] = change[members] - baseline
    control_part += members.sum() / n_treated * (change[never] - baseline)
    print(f"Cohort {g}: {members.sum()} schools, mean effect {effects[members].mean():.3f}")

att = effects.mean()

# Influence-function variance, with one term per school
variance = ((effects.dropna() - att) ** 2).sum() / n_treated**2 + (control_part**2).sum() / never.sum() ** 2

print()
print("Average effect on attendance (pp):", round(att, 4), "+/-", round(1.96 * np.sqrt(variance), 4), "(95% CI)")

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
wide = df.pivot(index="school", columns="school_year", values="attendance")
start = df.groupby("school")["first_year"].max()

control = start == 0
treated = ~control
n_treated, n_control = treated.sum(), control.sum()

school_effect = pd.Series(np.nan, index=wide.index)
control_part = pd.Series(0.0, index=wide.index[control])
rows = []

for g in sorted(start[treated].unique()):
    # Mean change over the treated years, relative to the year before the start
    gain = wide.loc[:, g:].mean(axis=1) - wide[g - 1]
    members = start == g
    school_effect[members] = gain[members] - gain[control].mean()
    control_part += members.sum() / n_treated * (gain[control] - gain[control].mean())
    rows.append((g, members.sum(), school_effect[members].mean()))

effect = school_effect[treated].mean()

# Influence-function variance, with one term for each school
variance = ((school_effect[treated] - effect) ** 2).sum() / n_treated**2
variance += (control_part**2).sum() / n_control**2
se = np.sqrt(variance)

print(pd.DataFrame(rows, columns=["first_year", "schools", "mean_effect"]).round(3).to_string(index=False))
print(f"\nAverage effect across treated schools = {effect:.3f} pp (s.e. {se:.3f})")

twfe = smf.ols("attendance ~ meals_for_all + C(school) + C(school_year)", df).fit(
    cov_type="cluster", cov_kwds={"groups": df["school"]}
)
print(f"For reference, two-way fixed effects gives {twfe.params['meals_for_all']:.3f}; it is biased when effects vary.")

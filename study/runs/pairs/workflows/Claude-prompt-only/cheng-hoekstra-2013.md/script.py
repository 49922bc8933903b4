import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")
# A state with no untreated year has no estimable counterfactual.
df = df[df.groupby("sid")["law_in_force"].transform("min") == 0]

y = df["l_homicide"].to_numpy(float)
d = df["law_in_force"].to_numpy() == 1
Z = np.column_stack([
    pd.get_dummies(df["sid"]).to_numpy(float),
    pd.get_dummies(df["year"], drop_first=True).to_numpy(float),
])
Z0 = Z[~d]
bread = np.linalg.pinv(Z0.T @ Z0)
gap = y - Z @ (bread @ Z0.T @ y[~d])
att = gap[d].mean()

score = np.zeros(len(df))
score[d] = (gap[d] - att) / d.sum()
score[~d] = -(Z0 @ bread @ Z[d].mean(axis=0)) * gap[~d]
by_state = pd.Series(score).groupby(df["sid"].to_numpy()).sum()
se = np.sqrt((by_state ** 2).sum())

with open("result.json", "w") as f:
    json.dump({"estimate": float(att), "se": float(se)}, f)

import json
import pandas as pd
import statsmodels.formula.api as smf

cols = ["first_pain", "leg_strength", "walk_speed"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["exercise", "pain"])
for c in cols:
    df[c] = df[c] - df[c].mean()
fit = smf.ols("pain ~ exercise * (first_pain + leg_strength + walk_speed)", df).fit(cov_type="HC2")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["exercise"]), "se": float(fit.bse["exercise"])}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["ozone", "emissions_change", "plan_required"])
df = df[(df["ozone"] - 75).abs() < 8]
r = df["ozone"].to_numpy(float) - 75
d = df["plan_required"].to_numpy(float)
X = np.column_stack([np.ones(len(r)), d, r, d * r])
fit = sm.WLS(df["emissions_change"].to_numpy(float), X, weights=1 - np.abs(r) / 8).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

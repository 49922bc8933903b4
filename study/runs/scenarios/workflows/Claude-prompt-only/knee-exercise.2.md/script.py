import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["first_pain", "leg_strength", "walk_speed"]
df = pd.read_csv("data.csv").dropna(subset=["pain", "exercise"] + covs)
d = df["exercise"].to_numpy(float)
Z = df[covs].to_numpy(float)
Z = Z - Z.mean(0)
X = np.column_stack([np.ones(len(d)), d, Z, Z * d[:, None]])
fit = sm.OLS(df["pain"].to_numpy(float), X).fit(cov_type="HC2")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

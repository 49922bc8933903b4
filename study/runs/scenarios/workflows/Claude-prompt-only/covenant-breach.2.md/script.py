import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["interest_cover", "investment", "breach"])
df = df[(df["interest_cover"] - 3).abs() <= 0.8 + 1e-12]
r = df["interest_cover"].to_numpy(float) - 3
d = df["breach"].to_numpy(float)
X = np.column_stack([np.ones(len(r)), d, r, d * r])
fit = sm.OLS(df["investment"].to_numpy(float), X).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["credits_taken", "grade_average"])
df = df[(df["grade_average"] - 2).abs() < 0.45]
x = df["grade_average"].to_numpy(float) - 2
d = (x < 0).astype(float)
X = np.column_stack([np.ones(len(x)), d, x, d * x])
fit = sm.WLS(df["credits_taken"].to_numpy(float), X, weights=1 - np.abs(x) / 0.45).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

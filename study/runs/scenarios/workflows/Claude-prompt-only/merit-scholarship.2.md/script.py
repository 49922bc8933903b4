import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["credits", "exam_score", "scholarship"])
df = df[(df["exam_score"] - 70).abs() < 10]
x = df["exam_score"].to_numpy(float) - 70
d = (x >= 0).astype(float)
X = np.column_stack([np.ones(len(x)), d, x, d * x])
fit = sm.WLS(df["credits"].to_numpy(float), X, weights=1 - np.abs(x) / 10).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["log_earnings", "exit_score"])
gap = (df["exit_score"] - 60).abs()
df = df[(gap > 1.5) & (gap <= 10)]
x = df["exit_score"].to_numpy(float) - 60
d = (x >= 0).astype(float)
X = np.column_stack([d, x, d * x, np.ones(len(x))])
fit = sm.OLS(df["log_earnings"].to_numpy(float), X).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[0]), "se": float(fit.bse[0])}, f)

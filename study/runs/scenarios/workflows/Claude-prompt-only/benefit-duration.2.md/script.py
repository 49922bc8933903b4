import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["weeks_out", "age"])
df = df[(df["age"] - 50).abs() <= 4]
x = df["age"].to_numpy(float) - 50
d = (x >= 0).astype(float)
X = np.column_stack([np.ones(len(x)), d, x, d * x])
fit = sm.OLS(df["weeks_out"].to_numpy(float), X).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["investment", "interest_cover"])
df = df[df["interest_cover"].between(2.2, 3.8)]
x = df["interest_cover"].to_numpy(float) - 3
d = (x < 0).astype(float)
X = np.column_stack([d, x, d * x, np.ones(len(x))])
fit = sm.OLS(df["investment"].to_numpy(float), X).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[0]), "se": float(fit.bse[0])}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

cols = ["experience", "job_level"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["log_pay", "remote"])
Z = (df[cols] - df[cols].mean()).to_numpy(float)
d = df["remote"].to_numpy(float)
X = np.column_stack([np.ones(len(d)), d, Z, d[:, None] * Z])
fit = sm.OLS(df["log_pay"].to_numpy(float), X).fit(cov_type="HC1")
se = np.sqrt(fit.bse[1] ** 2 + np.var(Z @ fit.params[-len(cols):], ddof=1) / len(d))

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(se)}, f)

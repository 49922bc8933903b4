import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["experience", "job_level"]
df = pd.read_csv("data.csv").dropna(subset=covs + ["log_pay", "remote"])
C = (df[covs] - df[covs].mean()).to_numpy(float)
d = df["remote"].to_numpy(float)
X = np.column_stack([np.ones(len(d)), d, C, C * d[:, None]])
fit = sm.OLS(df["log_pay"].to_numpy(float), X).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

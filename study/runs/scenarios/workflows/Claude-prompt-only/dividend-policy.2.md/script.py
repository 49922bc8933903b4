import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["company_age", "brand_awareness"]
df = pd.read_csv("data.csv").dropna(subset=["retail_share", "pays_dividend"] + covs)
d = df["pays_dividend"].to_numpy(float)
Z = df[covs].to_numpy(float)
Z = Z - Z.mean(0)
n = len(d)
X = np.column_stack([np.ones(n), d, Z, Z * d[:, None]])
fit = sm.OLS(df["retail_share"].to_numpy(float), X).fit(cov_type="HC1")
var = fit.bse[1] ** 2 + np.var(Z @ fit.params[-len(covs):], ddof=1) / n

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(np.sqrt(var))}, f)

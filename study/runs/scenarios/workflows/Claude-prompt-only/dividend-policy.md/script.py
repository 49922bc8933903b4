import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["company_age", "brand_awareness"]
df = pd.read_csv("data.csv").dropna(subset=["retail_share", "pays_dividend"] + covs)
y = df["retail_share"].to_numpy(float)
d = df["pays_dividend"].to_numpy(float)
C = df[covs].to_numpy(float)
C = C - C.mean(axis=0)

X = np.column_stack([np.ones(len(y)), d, C, C * d[:, None]])
fit = sm.OLS(y, X).fit(cov_type="HC1")
spread = C @ fit.params[-len(covs):]
se = np.sqrt(fit.bse[1] ** 2 + spread.var(ddof=1) / len(y))

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(se)}, f)

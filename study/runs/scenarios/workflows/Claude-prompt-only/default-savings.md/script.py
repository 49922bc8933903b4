import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["card_payments", "overdraft_days"]
df = pd.read_csv("data.csv").dropna(subset=["savings", "round_ups"] + covs)
d = df["round_ups"].to_numpy(float)
C = df[covs].to_numpy(float)
C = C - C.mean(0)
X = np.column_stack([d, C, C * d[:, None], np.ones(len(d))])
fit = sm.OLS(df["savings"].to_numpy(float), X).fit(cov_type="HC2")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[0]), "se": float(fit.bse[0])}, f)

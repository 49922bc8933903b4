import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["card_payments", "overdraft_days"]
df = pd.read_csv("data.csv").dropna(subset=covs + ["savings", "round_ups"])
C = (df[covs] - df[covs].mean()).to_numpy(float)
d = df["round_ups"].to_numpy(float)
X = np.column_stack([np.ones(len(d)), d, C, C * d[:, None]])
fit = sm.OLS(df["savings"].to_numpy(float), X).fit(cov_type="HC2")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

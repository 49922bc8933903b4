import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv")
df["magesq"] = df["mage"] ** 2
X = df[["married", "mage", "magesq", "medu", "first_baby"]].to_numpy(float)
X = X - X.mean(axis=0)
d = df["smoked"].to_numpy(float)
n, k = X.shape

design = np.column_stack([np.ones(n), d, X, d[:, None] * X])
fit = sm.OLS(df["bweight"].to_numpy(float), design).fit(cov_type="HC1")
spread = X @ fit.params[-k:]
se = np.sqrt(fit.bse[1] ** 2 + spread.var(ddof=1) / n)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["school", "mark", "performance", "special_measures"])
df = df[(df["performance"] - 40).abs() <= 11]
x = df["performance"].to_numpy(float) - 40
d = df["special_measures"].to_numpy(float)
X = np.column_stack([np.ones(len(x)), d, x, d * x])
fit = sm.OLS(df["mark"].to_numpy(float), X).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["school"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

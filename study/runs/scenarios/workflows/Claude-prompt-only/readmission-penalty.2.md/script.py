import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["hospital", "fined", "hours_to_call", "readmission_ratio"])
df = df[(df["readmission_ratio"] - 1).abs() < 0.11]
x = df["readmission_ratio"].to_numpy(float) - 1
d = df["fined"].to_numpy(float)
X = np.column_stack([np.ones(len(x)), d, x, d * x])
fit = sm.WLS(df["hours_to_call"].to_numpy(float), X, weights=1 - np.abs(x) / 0.11).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["hospital"])[0]})

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[1]), "se": float(fit.bse[1])}, f)

import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv").dropna(subset=["log_sales", "test_emissions"])
gap = (df["test_emissions"] - 120).abs()
df = df[(gap > 2) & (gap < 17)]
x = df["test_emissions"].to_numpy(float) - 120
d = (x < 0).astype(float)
X = np.column_stack([d, x, d * x, np.ones(len(x))])
fit = sm.WLS(df["log_sales"].to_numpy(float), X,
             weights=1 - np.abs(x) / 17).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params[0]), "se": float(fit.bse[0])}, f)

import json
import numpy as np
import pandas as pd

cols = ["saving_rate", "met_adviser", "invited"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["employer"])
within = df[cols] - df.groupby("employer")[cols].transform("mean")
y, d, z = within.to_numpy(float).T

est = (z @ y) / (z @ d)
e = y - est * d
n, k = len(df), df["employer"].nunique() + 1
se = np.sqrt(np.sum((z * e) ** 2) * n / (n - k)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

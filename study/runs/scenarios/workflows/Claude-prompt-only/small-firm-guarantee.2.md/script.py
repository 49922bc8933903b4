import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["sales_growth", "guarantee", "credit_score"])
df = df[(df["credit_score"] - 650).abs() <= 70]
n = len(df)
x = df["credit_score"].to_numpy(float) - 650
above = (x >= 0).astype(float)
W = np.column_stack([np.ones(n), x, above * x])
V = np.column_stack([df[["sales_growth", "guarantee"]].to_numpy(float), above])
y, d, z = (V - W @ np.linalg.lstsq(W, V, rcond=None)[0]).T

est = (z @ y) / (z @ d)
score = z * (y - est * d)
se = np.sqrt(n / (n - 4) * (score @ score)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

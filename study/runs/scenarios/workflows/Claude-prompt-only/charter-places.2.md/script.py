import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["maths", "attended", "won_place", "prior_score", "campus"])
W = np.column_stack([df["prior_score"].to_numpy(float), pd.get_dummies(df["campus"]).to_numpy(float)])
M = df[["maths", "attended", "won_place"]].to_numpy(float)
y, d, z = (M - W @ np.linalg.lstsq(W, M, rcond=None)[0]).T

beta = (z @ y) / (z @ d)
u = y - beta * d
n, k = len(y), W.shape[1] + 1
se = np.sqrt(np.sum((z * u) ** 2) * n / (n - k)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(beta), "se": float(se)}, f)

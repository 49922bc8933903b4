import json
import numpy as np
import pandas as pd

controls = ["town_size", "siblings_born"]
df = pd.read_csv("data.csv").dropna(subset=["log_earnings", "education", "local_places"] + controls)
n = len(df)
W = np.column_stack([np.ones(n), df[controls].to_numpy(float)])
V = df[["log_earnings", "education", "local_places"]].to_numpy(float)
y, d, z = (V - W @ np.linalg.lstsq(W, V, rcond=None)[0]).T

est = (z @ y) / (z @ d)
score = z * (y - est * d)
se = np.sqrt(n / (n - W.shape[1] - 1) * (score @ score)) / abs(z @ d)

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)

import json
import numpy as np
import pandas as pd
from scipy.optimize import nnls

df = pd.read_csv("data.csv")
wide = df[df["city"] != 11].pivot(index="quarter", columns="city", values="vehicles").sort_index()
y = wide[3].to_numpy(float)
X = wide.drop(columns=3).to_numpy(float)
pre = wide.index.to_numpy() < 25

# With weights summing to one, the gap is A @ w. Minimising
# |A v|^2 + (sum(v) - 1)^2 over v >= 0 and rescaling v solves that problem exactly.
A = X[pre] - y[pre][:, None]
A = A / np.sqrt(np.mean(A ** 2))
v, _ = nnls(np.vstack([A, np.ones(A.shape[1])]), np.r_[np.zeros(A.shape[0]), 1.0], maxiter=100000)
w = v / v.sum()

gap = y - X @ w
with open("result.json", "w") as f:
    json.dump({"estimate": float(gap[~pre].mean()), "se": None}, f)

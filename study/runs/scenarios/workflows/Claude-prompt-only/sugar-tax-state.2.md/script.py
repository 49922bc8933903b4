import json
import numpy as np
import pandas as pd
from scipy.optimize import nnls

df = pd.read_csv("data.csv")
wide = df.pivot_table(index="year", columns="state", values="litres").sort_index()
wide = wide[wide[7].notna()].dropna(axis=1)
y = wide[7].to_numpy(float)
D = wide.drop(columns=7).to_numpy(float)
pre = wide.index.to_numpy() < 2014

# With weights summing to one, the gap is A @ w. Solving the augmented
# non-negative problem and normalising gives the exact constrained minimum.
A = D[pre] - y[pre, None]
A = A / np.sqrt(np.mean(A ** 2))
v, _ = nnls(np.vstack([A, np.ones(A.shape[1])]), np.r_[np.zeros(len(A)), 1.0], maxiter=100000)
w = v / v.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float(np.mean(y[~pre] - D[~pre] @ w)), "se": None}, f)

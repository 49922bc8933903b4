import json
import numpy as np
import pandas as pd
from scipy.optimize import nnls

df = pd.read_csv("data.csv")
wide = df.pivot_table(index="year", columns="harbour", values="log_tonnage")
wide = wide[wide[12].notna()]
y = wide[12].to_numpy(float)
X = wide.drop(columns=12).dropna(axis=1).to_numpy(float)
pre = wide.index.to_numpy() < 2009

# With weights summing to one, the gap is D @ w. Non-negative least squares on
# the augmented system, then normalising, solves the simplex problem exactly.
D = X[pre] - y[pre, None]
A = np.vstack([D / np.linalg.norm(D), np.ones(D.shape[1])])
b = np.r_[np.zeros(D.shape[0]), 1.0]
w = nnls(A, b, maxiter=100000)[0]
w /= w.sum()

est = np.mean(y[~pre] - X[~pre] @ w)
with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": None}, f)

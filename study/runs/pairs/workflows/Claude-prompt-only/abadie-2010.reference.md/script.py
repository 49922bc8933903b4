import json
import numpy as np
import pandas as pd
from scipy.optimize import nnls

df = pd.read_csv("data.csv").dropna(subset=["state", "year", "packs"])
wide = df.pivot(index="year", columns="state", values="packs").sort_index()
y = wide["California"].to_numpy(float)
donors = wide.drop(columns="California").to_numpy(float)
pre = wide.index.to_numpy() < 1989

# Minimising |Dv|^2 + (sum(v) - 1)^2 over v >= 0 gives a multiple
# of the optimal convex weights.
D = donors[pre] - y[pre, None]
D = D / np.sqrt(np.mean(D ** 2))
A = np.vstack([D, np.ones(D.shape[1])])
b = np.append(np.zeros(D.shape[0]), 1.0)
v, _ = nnls(A, b, maxiter=100000)
w = v / v.sum()

att = np.mean(y[~pre] - donors[~pre] @ w)
with open("result.json", "w") as f:
    json.dump({"estimate": float(att), "se": None}, f)

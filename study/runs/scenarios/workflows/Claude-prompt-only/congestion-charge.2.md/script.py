import json
import numpy as np
import pandas as pd
from scipy.optimize import nnls

df = pd.read_csv("data.csv")
wide = df[df["city"] != 11].pivot_table(index="quarter", columns="city", values="vehicles").sort_index()
y = wide[3].to_numpy(float)
D = wide.drop(columns=3).dropna(axis=1).to_numpy(float)
pre = wide.index.to_numpy() < 25

# With shares adding to one, the gap is A @ w. Solving this augmented
# non-negative problem and rescaling gives the exact constrained minimum.
A = D[pre] - y[pre][:, None]
A = A / np.sqrt(np.mean(A ** 2))
M = np.vstack([A, np.ones(A.shape[1])])
target = np.append(np.zeros(A.shape[0]), 1.0)
w = nnls(M, target, maxiter=100000)[0]
w = w / w.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float(np.mean(y[~pre] - D[~pre] @ w)), "se": None}, f)

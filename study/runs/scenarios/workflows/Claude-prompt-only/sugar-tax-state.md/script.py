import json
import numpy as np
import pandas as pd
from scipy.optimize import nnls

df = pd.read_csv("data.csv")
Y = df.pivot_table(index="year", columns="state", values="litres")
Y = Y[Y[7].notna()].dropna(axis=1)
y = Y[7].to_numpy(float)
X = Y.drop(columns=[7]).to_numpy(float)
pre = Y.index.to_numpy() < 2014

# With weights adding to one, the gap is D @ w. Normalising the solution of
# min |D v|^2 + (sum(v) - 1)^2, v >= 0, gives the exact constrained optimum.
D = X[pre] - y[pre][:, None]
D = D / np.sqrt((D ** 2).mean())
A = np.vstack([D, np.ones(D.shape[1])])
b = np.append(np.zeros(D.shape[0]), 1.0)
v = nnls(A, b, maxiter=100000)[0]
w = v / v.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float((y - X @ w)[~pre].mean()), "se": None}, f)

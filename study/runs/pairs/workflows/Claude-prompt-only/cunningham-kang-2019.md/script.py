import json
import numpy as np
import pandas as pd
from scipy.optimize import nnls

df = pd.read_csv("data.csv")
on = df[df["expanded"] == 1]
unit, start = on["state"].iloc[0], on["year"].min()
wide = df.pivot(index="year", columns="state", values="bmprison").sort_index()
y = wide[unit].to_numpy(float)
X = wide.drop(columns=unit).to_numpy(float)
pre = wide.index.to_numpy() < start

# With weights summing to one the gap is G @ w. Solving this NNLS problem
# and normalising gives the exact minimiser on the simplex.
G = X[pre] - y[pre][:, None]
G /= np.sqrt((G ** 2).mean())
A = np.vstack([G, np.ones(G.shape[1])])
b = np.append(np.zeros(G.shape[0]), 1.0)
w, _ = nnls(A, b, maxiter=100000)
w /= w.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float((y - X @ w)[~pre].mean()), "se": None}, f)

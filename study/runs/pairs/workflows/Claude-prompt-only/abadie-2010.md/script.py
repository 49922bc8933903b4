import json
import numpy as np
import pandas as pd
from scipy.optimize import minimize

df = pd.read_csv("data.csv")
treated = df[df["programme"] == 1]
state, start = treated["state"].iloc[0], treated["year"].min()
sales = df.pivot(index="year", columns="state", values="packs").sort_index()
gaps = sales.drop(columns=state).rsub(sales[state], axis=0)

G = gaps[gaps.index < start].to_numpy(float)
Q = G.T @ G
Q /= np.diag(Q).mean()
k = Q.shape[0]
sol = minimize(
    lambda w: w @ Q @ w,
    np.full(k, 1 / k),
    jac=lambda w: 2 * Q @ w,
    bounds=[(0, 1)] * k,
    constraints={"type": "eq", "fun": lambda w: w.sum() - 1, "jac": lambda w: np.ones(k)},
    method="SLSQP",
    options={"maxiter": 5000, "ftol": 1e-14},
)
effect = (gaps[gaps.index >= start].to_numpy(float) @ sol.x).mean()

with open("result.json", "w") as f:
    json.dump({"estimate": float(effect), "se": None}, f)

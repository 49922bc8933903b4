import json
import numpy as np
import pandas as pd
from scipy.optimize import nnls

df = pd.read_csv("data.csv").dropna(subset=["state", "year", "bmprison"])
panel = df.pivot(index="year", columns="state", values="bmprison").sort_index()
texas = panel["Texas"].to_numpy(float)
others = panel.drop(columns="Texas").to_numpy(float)
before = panel.index.to_numpy() < 1993

# With weights adding to one, the earlier gaps are diff @ w. Minimising
# |diff @ v|^2 + (sum(v) - 1)^2 over v >= 0 yields a multiple of the best w.
diff = others[before] - texas[before, None]
diff /= np.sqrt(np.mean(diff ** 2))
v, _ = nnls(
    np.vstack([diff, np.ones(diff.shape[1])]),
    np.append(np.zeros(diff.shape[0]), 1.0),
    maxiter=100000,
)
w = v / v.sum()

gap = texas - others @ w
with open("result.json", "w") as f:
    json.dump({"estimate": float(gap[~before].mean()), "se": None}, f)

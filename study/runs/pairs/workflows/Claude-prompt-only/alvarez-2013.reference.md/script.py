import json
import numpy as np
import pandas as pd
import statsmodels.api as sm

covs = ["age_group", "educ", "tech", "pol_info", "male", "white_collar", "not_full_time"]
df = pd.read_csv("data.csv").dropna(subset=["very_easy", "electronic"] + covs)
X = sm.add_constant(df[covs].to_numpy(float))
d = df["electronic"].to_numpy(float)
y = df["very_easy"].to_numpy(float)
p = sm.Logit(d, X).fit(disp=0, maxiter=200).predict(X)

t = d == 1
y1, y0 = y[t], y[~t]
n1 = len(y1)

dist = np.abs(p[t][:, None] - p[~t][None, :])
matched = dist <= dist.min(axis=1, keepdims=True) + 1e-12  # rounding only
W = matched / matched.sum(axis=1, keepdims=True)

gaps = y1 - W @ y0
att = gaps.mean()

# Tied pairs share their treated row's weight
sigma2 = 0.5 * np.sum(W * (y1[:, None] - y0[None, :] - att) ** 2) / n1
K, K2 = W.sum(axis=0), (W ** 2).sum(axis=0)
var = (np.sum((gaps - att) ** 2) + sigma2 * np.sum(K ** 2 - K2)) / n1 ** 2

with open("result.json", "w") as f:
    json.dump({"estimate": float(att), "se": float(np.sqrt(var))}, f)

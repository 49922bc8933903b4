import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

np.random.seed(1)

data = pd.read_csv("data.csv")
X = scale(data[["loan_to_value", "years_with_bank", "income"]])
T = data["broker"].values
Y = data["rate_bp"].values


def trimmed_ipw(X, T, Y):
    ps = LogisticRegression(C=1e10, tol=1e-8, max_iter=1000).fit(X, T).predict_proba(X)[:, 1]
    keep = (ps >= 0.1) & (ps <= 0.9)
    ps, t, y = ps[keep], T[keep], Y[keep]
    w1, w0 = t / ps, (1 - t) / (1 - ps)
    return (w1 @ y) / w1.sum() - (w0 @ y) / w0.sum(), int(keep.sum())


estimate, n_kept = trimmed_ipw(X, T, Y)

replicates = np.empty(200)
for b in range(len(replicates)):
    i = np.random.choice(len(Y), len(Y))
    replicates[b] = trimmed_ipw(X[i], T[i], Y[i])[0]

print({"effect_bp": round(float(estimate), 3), "std_error": round(float(replicates.std(ddof=1)), 3), "n_kept": n_kept})

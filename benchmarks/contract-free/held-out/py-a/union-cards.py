import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

M = 3

try:
    df = pd.read_csv("data.csv").dropna()
    X = df[["service", "commute"]].to_numpy()
    y = df["log_wage"].to_numpy()
    is_member = df["member"].to_numpy() == 1
    VI = np.linalg.inv(np.cov(X, rowvar=False))

    X1, X0, y1, y0 = X[is_member], X[~is_member], y[is_member], y[~is_member]
    matches = np.argsort(cdist(X1, X0, "mahalanobis", VI=VI), axis=1)[:, :M]
    diffs = y1 - y0[matches].mean(axis=1)
    att = diffs.mean()

    # Abadie-Imbens variance; conditional variances from the nearest other non-member
    K = np.bincount(matches.ravel(), minlength=len(y0))
    within = cdist(X0, X0, "mahalanobis", VI=VI)
    np.fill_diagonal(within, np.inf)
    sigma2 = (y0 - y0[within.argmin(axis=1)]) ** 2 / 2
    var = (((diffs - att) ** 2).sum() + (K * (K - 1) / M**2 * sigma2).sum()) / len(y1) ** 2

    print(f"{len(y1)} members, {len(y0)} non-members")
    print(f"Raw wage gap: {y1.mean() - y0.mean():.4f}")
    for j, name in enumerate(["service", "commute"]):
        sd = X[:, j].std(ddof=1)
        before = (X1[:, j].mean() - X0[:, j].mean()) / sd
        after = (X1[:, j].mean() - X0[matches, j].mean()) / sd
        print(f"SMD {name}: {before:.3f} before, {after:.3f} after")

    print(f"\nATT (log wage): {att:.4f}")
    print(f"Abadie-Imbens SE: {np.sqrt(var):.4f}")
except Exception as e:
    print(f"An error occurred: {e}")

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression

CONFOUNDERS = ["sun_hours", "tree_cover"]


def aipw(X, t, y):
    ps = LogisticRegression(C=np.inf, max_iter=5000, tol=1e-8).fit(X, t).predict_proba(X)[:, 1]
    mu1 = LinearRegression().fit(X[t == 1], y[t == 1]).predict(X)
    mu0 = LinearRegression().fit(X[t == 0], y[t == 0]).predict(X)
    psi = mu1 - mu0 + t * (y - mu1) / ps - (1 - t) * (y - mu0) / (1 - ps)
    return psi.mean(), psi.std(ddof=1) / np.sqrt(len(y)), ps


def main():
    flats = pd.read_csv("data.csv").dropna(subset=["coated", "peak_heat"] + CONFOUNDERS)
    X = flats[CONFOUNDERS].to_numpy()
    t = flats["coated"].to_numpy().astype(int)
    y = flats["peak_heat"].to_numpy()

    ate, se, ps = aipw(X, t, y)

    print(f"Complete rows: {len(y)} ({t.sum()} coated)")
    print(f"Propensity scores run from {ps.min():.3f} to {ps.max():.3f}")
    print(f"Raw difference in means: {y[t == 1].mean() - y[t == 0].mean():.3f}")
    print(f"Doubly robust ATE: {ate:.3f} ± {se:.3f} degrees (± one standard error)")

    flats.assign(propensity=ps).to_csv("data_with_scores.csv", index=False)


if __name__ == "__main__":
    try:
        main()
    except Exception as e:
        print(f"Error: {e}")

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

M = 3
COVARIATES = ["service", "commute"]

df = pd.read_csv("data.csv")
X = df[COVARIATES].to_numpy()
y = df["log_wage"].to_numpy()
treated = df["member"].to_numpy() == 1
VI = np.linalg.inv(np.cov(X, rowvar=False))

X1, X0, y1, y0 = X[treated], X[~treated], y[treated], y[~treated]
n1 = len(y1)

# Three nearest non-members for every member, with replacement
matches = np.argsort(cdist(X1, X0, "mahalanobis", VI=VI), axis=1, kind="stable")[:, :M]
gaps = y1 - y0[matches].mean(axis=1)
att = gaps.mean()

# Abadie-Imbens variance; control variances come from each control's nearest other control
uses = np.bincount(matches.ravel(), minlength=len(y0))
within = cdist(X0, X0, "mahalanobis", VI=VI)
np.fill_diagonal(within, np.inf)
sigma2 = 0.5 * (y0 - y0[within.argmin(axis=1)]) ** 2
variance = (((gaps - att) ** 2).sum() + (uses * (uses - 1) / M**2 * sigma2).sum()) / n1**2

sd = X.std(axis=0, ddof=1)
balance = pd.DataFrame(
    {
        "SMD before": (X1.mean(0) - X0.mean(0)) / sd,
        "SMD after": (X1.mean(0) - X0[matches.ravel()].mean(0)) / sd,
    },
    index=COVARIATES,
)
print(balance.round(3))
print(f"\nRaw wage gap: {y1.mean() - y0.mean():.4f}")
print(f"ATT: {att:.4f}")
print(f"Abadie-Imbens SE: {np.sqrt(variance):.4f}")

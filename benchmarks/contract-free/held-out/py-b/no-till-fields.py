"""Nearest-neighbour Mahalanobis matching with Abadie-Imbens standard errors."""
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

M = 2
covs = ["erodibility", "wet_days"]

df = pd.read_csv("data.csv").dropna(subset=covs + ["no_till", "soil_carbon"])
X = df[covs].to_numpy()
D = df["no_till"].to_numpy()
Y = df["soil_carbon"].to_numpy()
N = len(df)

dist = cdist(X, X, metric="mahalanobis", VI=np.linalg.inv(np.cov(X, rowvar=False)))
np.fill_diagonal(dist, np.inf)
same_arm = D[:, None] == D[None, :]

# Matches from the other arm, with replacement
matches = np.argsort(np.where(same_arm, np.inf, dist), axis=1)[:, :M]
unit_effects = (2 * D - 1) * (Y - Y[matches].mean(axis=1))
ate = unit_effects.mean()

# Conditional variances from neighbours in the same arm
own = np.argsort(np.where(same_arm, dist, np.inf), axis=1)[:, :M]
sigma2 = M / (M + 1) * (Y - Y[own].mean(axis=1)) ** 2

K = np.bincount(matches.ravel(), minlength=N) / M
variance = (np.sum((unit_effects - ate) ** 2) + np.sum((K**2 + (2 * M - 1) / M * K) * sigma2)) / N**2

print(pd.Series({"ATE": ate, "AI_std_error": np.sqrt(variance), "n": N, "n_no_till": D.sum()}).round(4))

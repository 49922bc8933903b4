import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

M = 4

df = pd.read_csv("data.csv")
cov = df[["placement_gap", "travel_cost"]]
X = (cov / cov.std()).to_numpy()
y = df["credits"].to_numpy()
d = df["bridge"].to_numpy()
n = len(df)

imputed = np.empty(n)  # mean outcome of the matches in the other arm
uses = np.zeros(n)     # times used as a match, divided by M
sigma2 = np.empty(n)   # conditional variance, from neighbours in the same arm

for arm in (0, 1):
    own = np.flatnonzero(d == arm)
    other = np.flatnonzero(d != arm)
    nn = NearestNeighbors(n_neighbors=M).fit(X[own])

    matches = own[nn.kneighbors(X[other], return_distance=False)]
    imputed[other] = y[matches].mean(axis=1)
    np.add.at(uses, matches.ravel(), 1 / M)

    peers = own[nn.kneighbors(return_distance=False)]
    sigma2[own] = M / (M + 1) * (y[own] - y[peers].mean(axis=1)) ** 2

tau = (2 * d - 1) * (y - imputed)
ate = tau.mean()

# Abadie and Imbens (2006)
variance = (np.sum((tau - ate) ** 2) + np.sum((uses ** 2 + (2 * M - 1) / M * uses) * sigma2)) / n ** 2

results = pd.DataFrame(
    {"estimate": [ate], "std_error": [np.sqrt(variance)], "n": [n], "matches": [M]},
    index=["ATE"],
)
print(results.round(4))

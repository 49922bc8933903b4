import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

df = pd.read_csv("data.csv")
covs = ["frailty", "tumour_mm"]
scaled = df[covs] / df[covs].std()

keyhole = df["keyhole"] == 1
stay_t = df.loc[keyhole, "stay"].values
stay_c = df.loc[~keyhole, "stay"].values

# One nearest open-surgery patient for each keyhole patient, with replacement
nn = NearestNeighbors(n_neighbors=1).fit(scaled[~keyhole])
idx = nn.kneighbors(scaled[keyhole], return_distance=False)[:, 0]
pair_diff = stay_t - stay_c[idx]

# Variance that accounts for reused controls (Abadie and Imbens)
uses = np.bincount(idx, minlength=len(stay_c))
twin = nn.kneighbors(return_distance=False)[:, 0]
s2 = 0.5 * (stay_c - stay_c[twin]) ** 2
n1 = len(stay_t)
se = np.sqrt(pair_diff.var() / n1 + np.sum(uses * (uses - 1) * s2) / n1**2)

print({"att": round(float(pair_diff.mean()), 4), "se": round(float(se), 4), "n_treated": n1})

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

covs = ["margin", "debt_ratio"]  # outsourcing is a mediator and is not matched on
df = pd.read_csv("data.csv").dropna(subset=covs + ["bought", "job_growth"])

X = df[covs].to_numpy()
y = df["job_growth"].to_numpy()
treated = df["bought"].to_numpy() == 1
VI = np.linalg.inv(np.cov(X, rowvar=False))

Xt, Xc, yt, yc = X[treated], X[~treated], y[treated], y[~treated]
n1 = len(yt)

# 1:1 nearest neighbour with replacement
match = cdist(Xt, Xc, metric="mahalanobis", VI=VI).argmin(axis=1)
diffs = yt - yc[match]
att = diffs.mean()

# Abadie-Imbens (2006) variance: add a term for controls that are used more than once
K = np.bincount(match, minlength=len(yc))
Dcc = cdist(Xc, Xc, metric="mahalanobis", VI=VI)
np.fill_diagonal(Dcc, np.inf)
sigma2 = 0.5 * (yc - yc[Dcc.argmin(axis=1)]) ** 2
se = np.sqrt(((diffs - att) ** 2).sum() + (K * (K - 1) * sigma2).sum()) / n1

sd = Xt.std(axis=0, ddof=1)
balance = pd.DataFrame(
    {
        "SMD before": (Xt.mean(axis=0) - Xc.mean(axis=0)) / sd,
        "SMD after": (Xt.mean(axis=0) - Xc[match].mean(axis=0)) / sd,
    },
    index=covs,
)
print(balance.round(3))
print(f"\n{n1} bought firms matched to {(K > 0).sum()} distinct controls (max reuse {K.max()})")
print(f"Raw difference in means: {yt.mean() - yc.mean():.3f}")
print(f"ATT = {att:.3f} percentage points")
print(f"Abadie-Imbens SE = {se:.3f}")

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.neighbors import NearestNeighbors

K = 5
covs = ["maturity", "issue_size", "reserves"]

bonds = pd.read_csv("data.csv")

# 1. Propensity score
X = sm.add_constant(bonds[covs])
bonds["pscore"] = sm.Logit(bonds["green"], X).fit(disp=0).predict(X)
green = bonds[bonds["green"] == 1]
plain = bonds[bonds["green"] == 0]

# 2. Five nearest unlabelled bonds, with replacement
nn = NearestNeighbors(n_neighbors=K).fit(plain[["pscore"]])
_, idx = nn.kneighbors(green[["pscore"]])

# 3. Balance
balance = pd.DataFrame({
    "green": green[covs].mean(),
    "all others": plain[covs].mean(),
    "matched": plain.iloc[idx.ravel()][covs].mean(),
})
print(balance.round(2))

# 4. Effect on the treated
gaps = green["yield_bp"].to_numpy() - plain["yield_bp"].to_numpy()[idx].mean(axis=1)
att = gaps.mean()
se = gaps.std(ddof=1) / np.sqrt(len(gaps))

print(f"\n{len(green)} green bonds matched to {np.unique(idx).size} distinct controls")
print(f"ATT = {att:.2f} bp, SE = {se:.2f}, t = {att / se:.1f}")

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

np.random.seed(42)

lungs = pd.read_csv("data.csv")
smoke = lungs[["pack_years"]].values
tar = lungs["tar"].values
capacity = lungs["lung_capacity"].values


def paths(rows):
    smoke_to_tar = LinearRegression().fit(smoke[rows], tar[rows]).coef_[0]
    both = np.column_stack([tar[rows], smoke[rows]])
    tar_to_lungs = LinearRegression().fit(both, capacity[rows]).coef_[0]
    return smoke_to_tar, tar_to_lungs


n = len(lungs)
naive = LinearRegression().fit(smoke, capacity).coef_[0]
a, b = paths(np.arange(n))
boot = [np.prod(paths(np.random.choice(n, n))) for _ in range(300)]

print("Naive slope (confounded):", round(naive, 4))
print("pack_years -> tar:", round(a, 4))
print("tar -> lung_capacity, given pack_years:", round(b, 4))
print("-" * 45)
print("Front-door effect per pack-year:", round(a * b, 4))
print("Bootstrap SE:", round(np.std(boot, ddof=1), 4))
print("Percentile 95% CI:", np.percentile(boot, [2.5, 97.5]).round(4))

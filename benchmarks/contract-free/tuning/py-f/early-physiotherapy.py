import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression

df = pd.read_csv("data.csv").dropna()
X = df[["first_pain", "fitness", "sleep_hours"]].to_numpy()
a = df["early_physio"].to_numpy()
y = df["disability"].to_numpy()

# Propensity score (C=inf switches the penalty off)
e = LogisticRegression(C=np.inf, max_iter=5000, tol=1e-8).fit(X, a).predict_proba(X)[:, 1]

# Outcome model in each arm
mu1 = LinearRegression().fit(X[a == 1], y[a == 1]).predict(X)
mu0 = LinearRegression().fit(X[a == 0], y[a == 0]).predict(X)

# Doubly robust (AIPW) scores
psi = mu1 - mu0 + a * (y - mu1) / e - (1 - a) * (y - mu0) / (1 - e)
ate = psi.mean()
se = psi.std(ddof=1) / np.sqrt(len(psi))

print(f"n = {len(df)}, propensity scores from {e.min():.3f} to {e.max():.3f}")
print(f"Regression adjustment only: {(mu1 - mu0).mean():.4f}")
print(f"AIPW ATE: {ate:.4f} ± {1.96 * se:.4f} points (95% CI)")
print(f"SE: {se:.4f}")

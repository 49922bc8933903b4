import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("data.csv")

# Pre-treatment covariates
X = df[["company_age", "brand_awareness", "press_mentions"]].to_numpy()
t = df["pays_dividend"].to_numpy()
y = df["retail_share"].to_numpy()

ps = make_pipeline(StandardScaler(), LogisticRegression(C=1e6)).fit(X, t).predict_proba(X)[:, 1]
print(f"Propensity scores range from {ps.min():.3f} to {ps.max():.3f}")
ps = np.clip(ps, 0.01, 0.99)

mu1 = LinearRegression().fit(X[t == 1], y[t == 1]).predict(X)
mu0 = LinearRegression().fit(X[t == 0], y[t == 0]).predict(X)

ipw = np.average(y, weights=t / ps) - np.average(y, weights=(1 - t) / (1 - ps))
psi = mu1 - mu0 + t * (y - mu1) / ps - (1 - t) * (y - mu0) / (1 - ps)
half = 1.96 * psi.std(ddof=1) / np.sqrt(len(psi))

print(f"Raw difference:        {y[t == 1].mean() - y[t == 0].mean():.3f}")
print(f"Regression adjustment: {(mu1 - mu0).mean():.3f}")
print(f"IPW:                   {ipw:.3f}")
print(f"\nDoubly robust ATE (preferred): {psi.mean():.3f} percentage points, "
      f"95% CI [{psi.mean() - half:.3f}, {psi.mean() + half:.3f}]")

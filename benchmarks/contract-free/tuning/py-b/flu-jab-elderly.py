import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
import matplotlib.pyplot as plt

df = pd.read_csv("data.csv")

# Step 1: propensity score
logit = smf.logit("jab ~ chronic + distance + activity", data=df).fit()
print(logit.summary())
p = logit.predict()
d = df["jab"].to_numpy()
y = df["ill_days"].to_numpy()
n = len(df)

# Step 2: normalised inverse-probability-weighted means
w1 = d / p
w0 = (1 - d) / (1 - p)
mu1 = np.sum(w1 * y) / np.sum(w1)
mu0 = np.sum(w0 * y) / np.sum(w0)
ate = mu1 - mu0

# Step 3: sandwich standard error that accounts for estimating the propensity score
X = logit.model.exog
info = (X * (p * (1 - p))[:, None]).T @ X / n
infl_beta = (X * (d - p)[:, None]) @ np.linalg.inv(info)
r1 = w1 * (y - mu1) / w1.mean()
r0 = w0 * (y - mu0) / w0.mean()
grad = -(X * (r1 * (1 - p) + r0 * p)[:, None]).mean(axis=0)
influence = r1 - r0 + infl_beta @ grad
se = np.sqrt(np.sum(influence ** 2)) / n

print(f"\nPropensity scores range from {p.min():.3f} to {p.max():.3f}")
print(f"Mean ill days if everyone had the jab: {mu1:.3f}")
print(f"Mean ill days if nobody had the jab:   {mu0:.3f}")
print(f"Average treatment effect: {ate:.3f} ± {1.96 * se:.3f} days (95% CI), s.e. {se:.3f}")

plt.hist([p[d == 1], p[d == 0]], bins=25, label=["Jab", "No jab"])
plt.xlabel("Propensity score")
plt.legend()
plt.savefig("overlap.png")
plt.show()
